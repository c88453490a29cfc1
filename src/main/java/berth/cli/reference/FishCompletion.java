package berth.cli.reference;

import static java.util.stream.Collectors.joining;

import berth.slurm.option.Option;
import java.util.List;
import java.util.stream.Stream;

/** A {@code complete} line for each option and subcommand, and the lists that completion.fish finds the command by. */
record FishCompletion(List<String> sites) {
    String of(Command berth) {
        return Reference.resource("completion.fish")
                + list("commands", berth.tree().map(Command::path))
                + list("runners", berth.tree().filter(Command::runsAProgram).map(Command::path))
                + list("take_next", berth.tree().flatMap(FishCompletion::takingTheNextWord))
                + berth.tree().flatMap(this::lines).collect(joining());
    }

    private static Stream<String> takingTheNextWord(Command command) {
        return command.options().stream()
                .filter(option -> option.takes() == Option.Takes.VALUE)
                .flatMap(option -> Command.spellings(option).stream())
                .map(spelling -> command.path() + " " + spelling);
    }

    private Stream<String> lines(Command command) {
        Stream<String> subcommands =
                command.subcommands().stream().map(each -> " -a " + each.name() + " -d " + quoted(each.summary()));
        Stream<String> operands = Stream.of(offer(command.operand())).filter(it -> !it.isEmpty());
        return Stream.of(subcommands, command.options().stream().map(this::option), operands)
                .flatMap(words -> words)
                .map(words -> "complete -c berth -n '__berth_in " + command.path() + "'" + words + "\n");
    }

    private String option(Option option) {
        String names = Command.spellings(option).stream()
                .map(spelling -> spelling.startsWith("--") ? " -l " + spelling.substring(2) : " -s " + option.letter())
                .collect(joining());
        String offer = offer(Command.label(option));
        String takes = option.takes() != Option.Takes.VALUE ? "" : offer.endsWith(" -F") ? " -r" : " -x";
        return names + takes + offer + " -d " + quoted(option.help());
    }

    private String offer(String label) {
        Offer offer = Offer.forLabel(label, sites);
        String words = offer.words().isEmpty() ? "" : " -a " + quoted(String.join(" ", offer.words()));
        return words
                + switch (offer.source()) {
                    case NONE -> "";
                    case FILES -> " -F";
                    case FOLDERS -> " -a '(__fish_complete_directories)'";
                    case USERS -> " -a '(__fish_complete_users)'";
                };
    }

    private static String list(String name, Stream<String> words) {
        return words.map(FishCompletion::quoted).collect(joining(" ", "set -g __berth_" + name + " ", "\n"));
    }

    private static String quoted(String text) {
        return "'" + text.replaceAll("['\\\\]", "\\\\$0") + "'";
    }
}
