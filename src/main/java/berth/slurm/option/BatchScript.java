package berth.slurm.option;

import berth.model.Problem;
import berth.model.Text;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;

/** A script that sbatch would accept. {@code name} is what messages call it. */
public record BatchScript(String name, String text) {
    /** Slurm's default limit. */
    public static final int LARGEST_BYTES = 4 << 20;

    /** The script of a job that is a command. */
    public static final String RUNS_ITS_ARGUMENTS = "#!/bin/sh\nexec \"$@\"\n";

    /** Slurm's record of the script's path is /dev/stdin once berth sends the script itself. */
    public static final Pattern ASKS_FOR_ITS_PATH =
            Pattern.compile("(?m)^[^#\n]*(scontrol\\b.*\\bCommand\\b|squeue\\b.*(%o\\b|(-O|--Format)\\W*[Cc]ommand))");

    private static final Pattern LINE_END = Pattern.compile("\n");

    public static BatchScript of(String name, byte[] content) {
        String text = Text.decode(content);
        if (text.isEmpty()) {
            throw new Problem("Batch script is empty!");
        }
        if (text.isBlank()) {
            throw new Problem("Batch script contains only whitespace!");
        }
        if (!text.startsWith("#!")) {
            throw new Problem("""
                    This does not look like a batch script.  The first
                    line must start with #! followed by the path to an interpreter.
                    For instance: #!/bin/sh""" + whyNoInterpreterLine(name, content, text));
        }
        if (content.length > LARGEST_BYTES) {
            throw new Problem("the script is larger than 4 MB; keep its data in a separate file");
        }
        if (text.contains("\0")) {
            throw new Problem(
                    "The Slurm controller does not allow scripts that\ncontain a NULL character '\\0'.\nthe first is on line "
                            + lineOf(text, "\0"));
        }
        if (text.contains("\r\n")) {
            throw new Problem(
                    "Batch script contains DOS line breaks (\\r\\n)\ninstead of expected UNIX line breaks (\\n)."
                            + "\nthe first is on line " + lineOf(text, "\r\n") + "; convert it with: sed -i 's/\\r$//' "
                            + Text.shownWord(name));
        }
        if (text.contains("\r") && !text.contains("\n")) {
            throw new Problem("the script's lines end in \\r alone; convert it with: sed -i 's/\\r/\\n/g' "
                    + Text.shownWord(name));
        }
        return new BatchScript(name, text);
    }

    public static BatchScript wrapping(String line) {
        return new BatchScript("wrap", "#!/bin/sh\n# This script was created by sbatch --wrap.\n\n" + line + "\n");
    }

    /** The words after "#!". */
    public List<String> interpreter() {
        int end = text.indexOf('\n');
        String line = text.substring(2, end < 0 ? text.length() : end);
        return Text.words(line.replace('\t', ' '), ' ');
    }

    /** Only "\n" ends a line, as for the kernel and for Slurm. */
    Iterator<String> lines() {
        return LINE_END.splitAsStream(text).iterator();
    }

    private static long lineOf(String text, String part) {
        return 1 + text.chars().limit(text.indexOf(part)).filter(c -> c == '\n').count();
    }

    private static String whyNoInterpreterLine(String name, byte[] content, String text) {
        if (text.startsWith("\uFEFF")) {
            return "\nline 1 starts with a byte order mark; save it as UTF-8 without one";
        }
        if (content.length > 1 && HexFormat.of().formatHex(content, 0, 2).matches("fffe|feff")) {
            return "\nit is in UTF-16; save it as UTF-8 without a byte order mark";
        }
        if (text.contains("\0")) {
            return "\nit is a binary file; to run a program, use sbatch --wrap, or: berth run -- "
                    + Text.shownWord(name);
        }
        if (text.contains("\n#!")) {
            return "\nremove the lines above its #! line, which is line " + (lineOf(text, "\n#!") + 1);
        }
        return text.matches("(?s)\\h+#!.*") ? "\nremove the space before its #!" : "";
    }
}
