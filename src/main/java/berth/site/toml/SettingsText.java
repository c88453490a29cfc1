package berth.site.toml;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.model.Problem;
import berth.model.Text;
import berth.os.Disk;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** The text of a configuration file, as any editor saves UTF-8. */
public final class SettingsText {
    public static final String LOOKALIKE_ADVICE = "it holds a typographic quote or a no-break space; type a plain one";
    private static final Pattern LOOKALIKE = Pattern.compile("[\\u00A0\\u2007\\u202F\\u2018\\u2019\\u201C\\u201D]");
    public static final int LARGEST_MEBIBYTES = 4;

    private SettingsText() {}

    public static String read(Path file, String kindOfFile) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] content = in.readNBytes((LARGEST_MEBIBYTES << 20) + 1);
            if (content.length > LARGEST_MEBIBYTES << 20) {
                throw new Problem("%s is larger than %d MB, which is the limit for a %s"
                        .formatted(nameOf(file), LARGEST_MEBIBYTES, kindOfFile));
            }
            String text = new String(content, UTF_8);
            if (text.contains("\0")) {
                throw new Problem(nameOf(file) + " is not UTF-8 text; save it as UTF-8");
            }
            return text.startsWith("\uFEFF") ? text.substring(1) : text;
        } catch (IOException failure) {
            throw new Problem("cannot read the " + kindOfFile + " " + nameOf(file) + ": " + Disk.reason(failure));
        }
    }

    /** Text that was copied from a web page or a document often has these. */
    public static boolean hasLookalike(String line) {
        return LOOKALIKE.matcher(line).find();
    }

    public static String nameOf(Path file) {
        return Text.printable(Disk.name(file));
    }
}
