package berth.service.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.model.Problem;
import berth.model.Text;
import berth.os.Disk;
import berth.service.SharedServer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.security.MessageDigest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The secret that a scraper must show. */
final class MetricsToken {
    private static final Pattern IN_A_FILE = Pattern.compile("\uFEFF?\\s*([\\w.~+/=-]{16,256})\\s*");
    private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S+)");
    private static final int LARGEST_FILE_BYTES = 1024;

    private final byte[] secret;

    private MetricsToken(String secret) {
        this.secret = secret.getBytes(UTF_8);
    }

    static MetricsToken read(Path file) {
        String shown = Text.shownWord(Disk.name(file));
        String making = "; make one with: (umask 077; openssl rand -hex 24 >" + shown + ")";
        if (!Files.isRegularFile(file)) {
            throw new Problem("the token_file " + shown + " is not a file" + making);
        }
        SharedServer.requireRootOnly(file);
        try (InputStream in = Files.newInputStream(file)) {
            var permissions = Files.getPosixFilePermissions(file);
            if (permissions.contains(PosixFilePermission.GROUP_READ)
                    || permissions.contains(PosixFilePermission.OTHERS_READ)) {
                throw new Problem("users other than root can read the token_file " + shown
                        + "; run `chmod 600` on it, and put a new token in it");
            }
            Matcher token = IN_A_FILE.matcher(new String(in.readNBytes(LARGEST_FILE_BYTES), UTF_8));
            if (!token.matches()) {
                throw new Problem(
                        "the token_file " + shown + " must hold one word of 16 to 256 letters and digits" + making);
            }
            return new MetricsToken(token.group(1));
        } catch (IOException failure) {
            throw new Problem("cannot read the token_file " + shown + ": " + Disk.reason(failure));
        }
    }

    boolean isIn(String authorization) {
        Matcher bearer = BEARER.matcher(authorization);
        return bearer.matches() && MessageDigest.isEqual(bearer.group(1).getBytes(UTF_8), secret);
    }
}
