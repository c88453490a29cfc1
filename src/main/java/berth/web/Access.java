package berth.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Locale;

/**
 * The secrets of one server. A browser sends a cookie to every port of a host, so the host's name is a secret too: no
 * other user's server on this machine can be reached under it.
 */
public record Access(String host, String token) {
    private static final SecureRandom RANDOM = new SecureRandom();

    public static Access random() {
        return new Access("berth-" + hex(10) + ".localhost", hex(24));
    }

    public String origin(int port) {
        return "http://" + host + ":" + port;
    }

    /** Lets in whoever opens it. */
    public String address(int port) {
        return origin(port) + "/?token=" + token;
    }

    boolean isToken(String offered) {
        return isSame(token, offered);
    }

    boolean isHost(String offered) {
        return isSame(host, offered.toLowerCase(Locale.ROOT));
    }

    @Override
    public String toString() {
        return "Access[secret]";
    }

    private static boolean isSame(String secret, String offered) {
        return MessageDigest.isEqual(secret.getBytes(UTF_8), offered.getBytes(UTF_8));
    }

    private static String hex(int bytes) {
        byte[] random = new byte[bytes];
        RANDOM.nextBytes(random);
        return HexFormat.of().formatHex(random);
    }
}
