package berth.sweep;

import static java.nio.charset.StandardCharsets.UTF_16;

import berth.engine.Lineage;
import berth.model.PathNames;
import berth.model.Problem;
import berth.model.Text;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The file of {@code --each}: a shell command on each line.
 *
 * @param directives the #SBATCH lines above the first command
 */
public record CommandList(String name, List<String> directives, List<Command> commands) {
    public static final int LARGEST_BYTES = 32 << 20;

    private static final int MOST_COMMANDS = 100_000;

    /** Linux takes 128 KB in one argument. */
    private static final int LONGEST_COMMAND_BYTES = 100_000;

    /** Leaves room for what berth adds within a script's 4 MB. */
    private static final int LARGEST_SCRIPT_BYTES = 3 << 20;

    private static final Pattern LINE_END = Pattern.compile("\r{0,2}\n|\r");

    /** Blanks, the byte order mark of each file that went into the list, and DOS's mark for the end of one. */
    private static final Pattern MARGIN = Pattern.compile("^[\\h\\f\\uFEFF\\x1A]+");

    /** {@code line} is where it begins in the file, from 1. */
    public record Command(int line, String text) {}

    public CommandList {
        directives = List.copyOf(directives);
        commands = List.copyOf(commands);
    }

    public static CommandList read(String name, byte[] content) {
        String shown = Text.shownWord(name);
        if (content.length > LARGEST_BYTES) {
            throw new Problem(shown + " is larger than 32 MB; run it in parts");
        }
        boolean wide =
                content.length > 1 && HexFormat.of().formatHex(content, 0, 2).matches("fffe|feff");
        String text = wide ? new String(content, UTF_16) : Text.decode(content);
        if (text.contains("\0")) {
            throw new Problem(shown + " has NUL bytes, so it is no list of commands; save it as UTF-8 text");
        }
        var directives = new ArrayList<String>();
        var commands = new ArrayList<Command>();
        String[] lines = LINE_END.splitAsStream(text).toArray(String[]::new);
        for (int next = 0; next < lines.length; ) {
            int number = next + 1;
            var line = new StringBuilder(MARGIN.matcher(lines[next++]).replaceFirst(""));
            if (line.indexOf("#SBATCH") == 0) {
                if (!commands.isEmpty()) {
                    throw new Problem(
                            "line %d of %s is an #SBATCH line, but all tasks get the same options; move it above the first command, or make it ##SBATCH"
                                    .formatted(number, shown));
                }
                directives.add(line.toString());
            } else if (!line.isEmpty() && line.charAt(0) != '#') {
                while (goesOn(line) && next < lines.length) {
                    line.deleteCharAt(line.length() - 1).append(lines[next++]);
                }
                commands.add(checked(new Command(number, line.toString()), shown));
            }
        }
        if (commands.isEmpty()) {
            throw new Problem(
                    shown + (text.replace("\uFEFF", "").isBlank() ? " is empty" : " has only comments and blank lines")
                            + "; give one command on each line");
        }
        if (commands.size() > MOST_COMMANDS) {
            throw new Problem("%s has %d commands, and a sweep may have %d; run it in parts"
                    .formatted(shown, commands.size(), MOST_COMMANDS));
        }
        return new CommandList(name, directives, commands);
    }

    /** Whether it ends in a backslash that no other one quotes. */
    private static boolean goesOn(CharSequence line) {
        int start = line.length();
        while (start > 0 && line.charAt(start - 1) == '\\') {
            start--;
        }
        return (line.length() - start) % 2 == 1;
    }

    private static Command checked(Command command, String shown) {
        if (goesOn(command.text)) {
            throw new Problem(
                    "line %d of %s ends in a backslash, and nothing follows; remove it".formatted(command.line, shown));
        }
        if (Text.encode(command.text).length > LONGEST_COMMAND_BYTES) {
            throw new Problem(
                    "line %d of %s is longer than 100 KB; move it into a script".formatted(command.line, shown));
        }
        return command;
    }

    /** As few as can each be one array's script. */
    List<Lineage.Slice> slices(int mostTasks) {
        var slices = new ArrayList<Lineage.Slice>();
        int start = 0;
        long bytes = 0;
        for (int i = 0; i < commands.size(); i++) {
            int size = Text.encode(branch(i + 1, commands.get(i))).length;
            if (i - start == mostTasks || bytes + size > LARGEST_SCRIPT_BYTES) {
                slices.add(new Lineage.Slice(start, i - start, commands.size()));
                start = i;
                bytes = 0;
            }
            bytes += size;
        }
        slices.add(new Lineage.Slice(start, commands.size() - start, commands.size()));
        return slices;
    }

    /** The script holds the commands, so the file can change. Each is one quoted word, so none can harm another. */
    String script(Lineage.Slice slice) {
        var script = new StringBuilder("#!/bin/bash\n");
        directives.forEach(directive -> script.append(directive).append('\n'));
        script.append("task() { BERTH_LINE=$1 exec /bin/bash -c \"$2\" %s\":$1\"; }\n"
                        .formatted(Text.shellQuoted(PathNames.nameOf(name))))
                .append("case $SLURM_ARRAY_TASK_ID in\n");
        for (int task = 1; task <= slice.size(); task++) {
            script.append(branch(task, commands.get(slice.skipped() + task - 1)));
        }
        return script.append(
                        "esac\necho \"berth: the list has no command for task $SLURM_ARRAY_TASK_ID\" >&2; exit 125\n")
                .toString();
    }

    private static String branch(int task, Command command) {
        return task + ") task " + command.line + " '" + command.text.replace("'", "'\\''") + "' ;;\n";
    }

    /** Reads back what {@link #script} wrote. */
    static Optional<Command> commandOf(String script, int task) {
        Matcher branch = Pattern.compile("(?md)^" + task + "\\) task (\\d{1,9}) '(.*)' ;;$")
                .matcher(script);
        return branch.find()
                ? Optional.of(new Command(
                        Integer.parseInt(branch.group(1)), branch.group(2).replace("'\\''", "'")))
                : Optional.empty();
    }
}
