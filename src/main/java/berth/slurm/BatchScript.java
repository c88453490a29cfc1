package berth.slurm;

import berth.model.Problem;
import berth.model.Text;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;

/** A script that sbatch would accept. {@code name} is what messages call it. */
public record BatchScript(String name, String text) {
    /** Slurm's default limit. */
    public static final int LARGEST_BYTES = 4 << 20;

    private static final String DIRECTIVE = "#SBATCH";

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
            throw new Problem("The Slurm controller does not allow scripts that\ncontain a NULL character '\\0'.");
        }
        if (text.contains("\r\n")) {
            throw new Problem(
                    "Batch script contains DOS line breaks (\\r\\n)\ninstead of expected UNIX line breaks (\\n)."
                            + "\nconvert it with: sed -i 's/\\r$//' " + Text.shownWord(name));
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

    /** The options in the {@code #SBATCH} lines before the first command. */
    Arguments directives() {
        var words = new ArrayList<Word>();
        Iterator<String> lines = text.lines().iterator();
        for (int number = 1; lines.hasNext(); number++) {
            String line = lines.next();
            if (line.startsWith(DIRECTIVE)) {
                words.addAll(split(line.substring(DIRECTIVE.length()), name + ", line " + number));
            } else if (!line.isBlank() && !line.stripLeading().startsWith("#")) {
                break;
            }
        }
        Arguments directives = JobOptions.SBATCH.parse(words, true);
        if (!directives.operands().isEmpty()) {
            Word stray = words.get(words.size() - directives.operands().size());
            String hint = stray.text().matches("\\p{ASCII}*")
                    ? ""
                    : "\nit holds a character that is not ASCII, perhaps a typographic dash or a no-break space";
            throw new BadOption(
                    BadOption.Kind.VALUE,
                    stray.locate("Invalid directive found in batch script: " + Text.printable(stray.text()) + hint));
        }
        return directives;
    }

    /** Not a shell's rules: nothing is expanded, "#" starts a comment even in a word, and only quotes keep a space. */
    private static List<Word> split(String line, String source) {
        var words = new ArrayList<Word>();
        StringBuilder word = null;
        char quote = 0;
        boolean escaped = false;
        for (char c : (line + " ").toCharArray()) {
            boolean comment = c == '#' && quote == 0 && !escaped;
            if (comment || (quote == 0 && (c == ' ' || c == '\t'))) {
                if (word != null) {
                    words.add(new Word(word.toString(), source));
                }
                if (comment) {
                    break;
                }
                word = null;
                escaped = false;
                continue;
            }
            word = word == null ? new StringBuilder() : word;
            if (escaped) {
                word.append(c);
                escaped = false;
            } else if (c == '\\') {
                escaped = true;
            } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
                quote = quote == 0 ? c : 0;
            } else {
                word.append(c);
            }
        }
        if (quote != 0) {
            throw new Problem(
                    new Word(line, source).locate("Unmatched `" + quote + "` in [" + Text.printable(line) + "]"));
        }
        return words;
    }

    private static String whyNoInterpreterLine(String name, byte[] content, String text) {
        if (text.startsWith("\uFEFF")) {
            return "\nit starts with a byte order mark; save it as UTF-8 without one";
        }
        if (content.length > 1 && HexFormat.of().formatHex(content, 0, 2).matches("fffe|feff")) {
            return "\nit is in UTF-16; save it as UTF-8 without a byte order mark";
        }
        if (text.contains("\0")) {
            return "\nit is a binary file; to run a program, use sbatch --wrap, or: berth run -- "
                    + Text.shownWord(name);
        }
        return text.contains("\n#!") ? "\nremove the lines above its #! line" : "";
    }
}
