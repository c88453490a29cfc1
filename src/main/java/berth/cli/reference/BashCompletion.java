package berth.cli.reference;

import static java.util.stream.Collectors.joining;

import berth.slurm.option.Option;
import java.util.List;
import java.util.Locale;

/** Writes the two functions that completion.bash looks things up in. */
record BashCompletion(List<String> sites) {
    String of(Command berth) {
        return """
                %s
                __berth_command() {
                  case $1 in
                %s  esac
                }

                __berth_option() {
                  case "$1 $2" in
                %s    *) return 1 ;;
                  esac
                }
                """.formatted(
                        Reference.resource("completion.bash"),
                        berth.tree().map(this::command).collect(joining()),
                        berth.tree()
                                .flatMap(command -> command.options().stream()
                                        .filter(option -> option.takes() != Option.Takes.NOTHING)
                                        .map(option -> option(command, option)))
                                .collect(joining()));
    }

    private String command(Command command) {
        return "    '%s') subcommands='%s' runs=%s %s options='%s' ;;\n"
                .formatted(
                        command.path(),
                        command.subcommands().stream().map(Command::name).collect(joining(" ")),
                        command.runsAProgram(),
                        offer(command.operand()),
                        command.options().stream().map(Option::spelled).collect(joining(" ")));
    }

    private String option(Command command, Option option) {
        return "    %s) takes_next=%s %s ;;\n"
                .formatted(
                        Command.spellings(option).stream()
                                .map(spelling -> "'" + command.path() + " " + spelling + "'")
                                .collect(joining(" | ")),
                        option.takes() == Option.Takes.VALUE,
                        offer(Command.label(option)));
    }

    private String offer(String label) {
        Offer offer = Offer.forLabel(label, sites);
        return "source=%s values='%s'"
                .formatted(offer.source().name().toLowerCase(Locale.ROOT), String.join(" ", offer.words()));
    }
}
