package berth.cli.reference;

import static java.util.stream.Collectors.joining;

import berth.model.Text;
import berth.slurm.option.Option;
import java.util.List;
import java.util.stream.Stream;

/** A function for each command, which hands its options to zsh's {@code _arguments}. */
record ZshCompletion(List<String> sites) {
    private static final String LEAF = """

            %s() {
              _arguments -s -S %s
            }
            """;

    private static final String BRANCH = """

            %1$s() {
              local context state state_descr line
              local -A opt_args
              local -a subcommands=(%3$s)
              _arguments -s -S %2$s \\
                '1: :->command' '*:: :->rest' && return
              case $state in
                command) _describe command subcommands ;;
                rest) (($+functions[%1$s_$line[1]])) && %1$s_$line[1] ;;
              esac
            }
            """;

    String of(Command berth) {
        return "#compdef berth\n" + berth.tree().map(this::function).collect(joining()) + "\n" + name(berth) + "\n";
    }

    private String function(Command command) {
        Stream<String> options = command.options().stream().flatMap(this::specs);
        if (!command.subcommands().isEmpty()) {
            return BRANCH.formatted(
                    name(command),
                    words(options),
                    words(command.subcommands().stream().map(each -> each.name() + ":" + each.summary())));
        }
        Stream<String> operands =
                Stream.of(command.operand()).filter(it -> !it.isEmpty()).map(it -> "*" + value(it));
        return LEAF.formatted(
                name(command), (command.runsAProgram() ? "-A '-*' " : "") + words(Stream.concat(options, operands)));
    }

    private Stream<String> specs(Option option) {
        String help = "[" + option.help().replaceAll("[\\[\\]\\\\]", "\\\\$0") + "]";
        return Command.spellings(option).stream().map(spelling -> {
            boolean isLong = spelling.startsWith("--");
            return switch (option.takes()) {
                case NOTHING -> spelling + help;
                case VALUE -> spelling + (isLong ? "=" : "+") + help + value(Command.label(option));
                case OPTIONAL_VALUE -> spelling + (isLong ? "=-" : "-") + help + ":" + value(Command.label(option));
            };
        });
    }

    private String value(String label) {
        Offer offer = Offer.forLabel(label, sites);
        String listed = switch (offer.source()) {
            case NONE -> "()";
            case FILES -> "_files";
            case FOLDERS -> "_files -/";
            case USERS -> "_users";
        };
        String action = offer.words().isEmpty()
                ? listed
                : "{compadd " + String.join(" ", offer.words())
                        + (offer.source() == Offer.Source.NONE ? "" : " || " + listed) + "}";
        return ":" + label.replace(":", "\\:") + ":" + action;
    }

    private static String name(Command command) {
        return "__" + command.path().replace(' ', '_');
    }

    private static String words(Stream<String> words) {
        return words.map(word -> "\\\n    " + Text.shellQuoted(word)).collect(joining(" "));
    }
}
