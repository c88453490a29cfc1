package berth.cli.reference;

import static java.util.stream.Collectors.joining;

import berth.cli.check.CheckCommand;
import berth.cli.modules.ModulesCommand;
import berth.cli.pin.PinCommand;
import berth.cli.run.RunCommand;
import berth.dialect.SlurmCommands;
import berth.slurm.option.Option;
import berth.slurm.option.OptionTable;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Gathers every command from where it is defined: picocli's model, or an option table. */
final class Commands {
    private static final Set<String> RUN_PROGRAMS = Set.of("salloc", "sbatch", "srun");

    private Commands() {}

    /** berth with its own commands. */
    static Command own(CommandSpec berth) {
        Stream<Command> fromTables = Stream.of(
                of(berth, "run", RunCommand.USAGE, RunCommand.OPTIONS, Command.PROGRAM),
                of(berth, "check", CheckCommand.USAGE, CheckCommand.OPTIONS, "FILE"),
                of(berth, "modules", ModulesCommand.USAGE, ModulesCommand.OPTIONS, "WORD"),
                of(berth, "pin", PinCommand.USAGE, PinCommand.OPTIONS, Command.PROGRAM));
        return with(of(berth), fromTables, subcommands(berth).stream());
    }

    /** The same, with Slurm's commands too. */
    static Command all(CommandSpec berth) {
        Command own = own(berth);
        Stream<Command> slurms = SlurmCommands.optionTables().entrySet().stream()
                .map(table -> new Command(
                        "berth " + table.getKey(),
                        "Slurm's " + table.getKey() + ".",
                        List.of(),
                        List.of(),
                        working(table.getValue()),
                        RUN_PROGRAMS.contains(table.getKey()) ? Command.PROGRAM : "",
                        "",
                        List.of()));
        return with(own, own.subcommands().stream(), slurms);
    }

    private static Command with(Command top, Stream<Command> first, Stream<Command> second) {
        return new Command(
                top.path(),
                top.summary(),
                top.usages(),
                top.paragraphs(),
                top.options(),
                top.operand(),
                top.operandHelp(),
                Stream.concat(first, second).toList());
    }

    /** {@code usage} is the head of its help: its forms, and paragraphs after an empty line. */
    private static Command of(CommandSpec berth, String name, String usage, OptionTable options, String operand) {
        List<String> blocks = List.of(usage.strip().split("\n\n"));
        String summary = berth.usageMessage()
                .commandListHeading()
                .formatted()
                .lines()
                .map(String::strip)
                .filter(line -> line.startsWith(name + " "))
                .map(line -> line.substring(name.length()).strip())
                .findFirst()
                .orElseThrow();
        return new Command(
                "berth " + name,
                summary,
                lines(blocks.getFirst().replaceFirst("^Usage:", "")),
                blocks.subList(1, blocks.size()),
                working(options),
                operand,
                "",
                List.of());
    }

    private static Command of(CommandSpec spec) {
        List<String> paragraphs = Stream.of(
                        spec.usageMessage().description(), spec.usageMessage().footer())
                .flatMap(Arrays::stream)
                .map(text -> text.replace("%n", "\n").strip())
                .filter(text -> !text.isEmpty())
                .toList();
        spec.usageMessage().width(Short.MAX_VALUE);
        return new Command(
                spec.qualifiedName(),
                paragraphs.getFirst(),
                lines(new CommandLine.Help(spec, CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF))
                        .synopsis(0)),
                paragraphs,
                spec.options().stream()
                        .filter(option -> !option.hidden())
                        .map(Commands::of)
                        .toList(),
                spec.positionalParameters().stream().map(ArgSpec::paramLabel).collect(joining(" ")),
                spec.positionalParameters().stream().map(Commands::help).collect(joining(" ")),
                subcommands(spec));
    }

    private static List<Command> subcommands(CommandSpec spec) {
        return spec.subcommands().values().stream()
                .map(CommandLine::getCommandSpec)
                .filter(command -> !command.usageMessage().hidden())
                .map(Commands::of)
                .toList();
    }

    private static Option of(OptionSpec option) {
        String names = Stream.of(option.shortestName(), option.longestName())
                .distinct()
                .collect(joining(", "));
        return Option.own(names + (option.arity().max() == 0 ? "" : "=" + option.paramLabel()), help(option));
    }

    private static String help(ArgSpec argument) {
        return String.join(" ", argument.description());
    }

    private static List<Option> working(OptionTable table) {
        return table.options().stream()
                .filter(option -> option.support() == Option.Support.HONOURED || option.support() == Option.Support.OWN)
                .filter(option -> !option.help().isEmpty())
                .toList();
    }

    private static List<String> lines(String text) {
        return text.strip().lines().map(String::strip).toList();
    }
}
