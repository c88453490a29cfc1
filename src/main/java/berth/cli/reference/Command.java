package berth.cli.reference;

import berth.slurm.option.Option;
import java.util.List;
import java.util.stream.Stream;

/**
 * A command, whichever parser reads its options.
 *
 * @param path as it is typed: "berth device dump"
 * @param usages its forms, one in each
 * @param operandHelp empty if its paragraphs explain the operands
 * @param operand the label of its operands, as in "FILE"; empty if it takes none
 */
record Command(
        String path,
        String summary,
        List<String> usages,
        List<String> paragraphs,
        List<Option> options,
        String operand,
        String operandHelp,
        List<Command> subcommands) {
    /** The operand of a command that runs one. All that follows it is the program's. */
    static final String PROGRAM = "PROGRAM";

    String name() {
        return path.substring(path.lastIndexOf(' ') + 1);
    }

    boolean runsAProgram() {
        return operand.equals(PROGRAM);
    }

    /** This one, and all below it. */
    Stream<Command> tree() {
        return Stream.concat(Stream.of(this), subcommands.stream().flatMap(Command::tree));
    }

    /** "-N" and "--nodes". */
    static List<String> spellings(Option option) {
        return option.letter().isEmpty() || option.letter().equals(option.name())
                ? List.of(option.spelled())
                : List.of("-" + option.letter(), option.spelled());
    }

    /** "MIN[-MAX]" for "--nodes=MIN[-MAX]". */
    static String label(Option option) {
        String rest = option.synopsis().substring(option.synopsis().indexOf('=') + 1);
        return switch (option.takes()) {
            case NOTHING -> "";
            case VALUE -> rest;
            case OPTIONAL_VALUE -> rest.substring(0, rest.length() - 1);
        };
    }
}
