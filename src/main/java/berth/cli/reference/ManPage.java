package berth.cli.reference;

import static java.util.stream.Collectors.joining;

import berth.slurm.option.Option;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;

/** Pages in the language of man(7). All are named berth or berth-COMMAND, so none hides one of Slurm's. */
record ManPage(String version, LocalDate date) {
    private static final String MANUAL = "The manual starts at README.md, in the folder that berth is installed in.";

    static String name(Command command) {
        return command.path().replace(' ', '-');
    }

    /** berth's own page, which names the others. */
    String ofTop(Command berth) {
        String commands = berth.subcommands().stream()
                .map(command -> ".TP\n.BR " + escaped(name(command)) + " (1)\n" + text(command.summary()))
                .collect(joining());
        return head(berth) + ".SH COMMANDS\n" + commands + ".SH SEE ALSO\n" + text(MANUAL);
    }

    /** A command's page, with its subcommands. */
    String of(Command command) {
        String commands = command.subcommands().stream()
                .map(each -> section(each, command))
                .collect(joining());
        return head(command) + (commands.isEmpty() ? "" : ".SH COMMANDS\n" + commands)
                + ".SH SEE ALSO\n.BR berth (1)\n.PP\n" + text(MANUAL);
    }

    private String head(Command command) {
        String name = escaped(name(command));
        return ".TH %s 1 %s \"berth %s\"\n.nh\n.ad l\n".formatted(name.toUpperCase(Locale.ROOT), date, version)
                + ".SH NAME\n" + name + " \\- " + text(command.summary())
                + ".SH SYNOPSIS\n" + usages(command)
                + ".SH DESCRIPTION\n" + paragraphs(command)
                + ".SH OPTIONS\n" + arguments(command, List.of());
    }

    /** It leaves out the options that all of a command's subcommands share. */
    private static String section(Command command, Command parent) {
        List<String> shared = parent.options().stream().map(Option::synopsis).toList();
        return ".SS " + text(command.path()) + usages(command) + ".PP\n" + paragraphs(command)
                + arguments(command, shared);
    }

    private static String usages(Command command) {
        return command.usages().stream().map(ManPage::text).collect(joining(".br\n"));
    }

    private static String paragraphs(Command command) {
        return command.paragraphs().stream().map(ManPage::text).collect(joining(".PP\n"));
    }

    private static String arguments(Command command, List<String> leftOut) {
        return (command.operandHelp().isEmpty() ? "" : entry(command.operand(), command.operandHelp()))
                + command.options().stream()
                        .filter(option -> !leftOut.contains(option.synopsis()))
                        .map(option -> entry(option.synopsis(), option.help()))
                        .collect(joining());
    }

    private static String entry(String term, String help) {
        return ".TP\n\\fB" + escaped(term) + "\\fR\n" + text(help);
    }

    /** A line that began with a dot would be a request. */
    private static String text(String text) {
        return text.lines()
                .map(line -> escaped(line.strip()).replaceFirst("^\\.", "\\\\&.") + "\n")
                .collect(joining());
    }

    /** So that what is copied from the page can be typed: roff would set hyphens and quotes as a printer does. */
    private static String escaped(String text) {
        return text.replace("\\", "\\e")
                .replace("-", "\\-")
                .replace("'", "\\(aq")
                .replace("`", "\\(ga")
                .replace("~", "\\(ti")
                .replace("^", "\\(ha");
    }
}
