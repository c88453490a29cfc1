package berth.manual;

import static java.util.Objects.requireNonNull;

import berth.Lab;
import berth.advice.shell.Command;
import berth.advice.shell.Script;
import berth.cli.BerthCommand;
import berth.cli.Console;
import berth.cli.Context;
import berth.cli.check.CheckCommand;
import berth.cli.modules.ModulesCommand;
import berth.cli.pin.PinCommand;
import berth.cli.run.RunCommand;
import berth.dialect.SlurmCommands;
import berth.model.Caller;
import berth.model.Problem;
import berth.slurm.option.OptionTable;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** Has the commands' own parsers read what a page tells its reader to type, and runs none of it. */
final class Parsers {
    private static final Set<String> SLURMS = SlurmCommands.optionTables().keySet();
    private static final Map<String, OptionTable> TABLES = tables();

    /** Only to look names up in. Parsing leaves state behind, so each parse has its own. */
    private static final CommandLine COMMANDS = picocli();

    private static final Set<String> RUN_PROGRAMS = Set.of("run", "pin", "sbatch", "srun", "salloc");

    /** Other programs that start a command which stands among their arguments. */
    private static final Set<String> WRAPPERS = Set.of("sudo", "mpirun", "torchrun");

    private Parsers() {}

    /** What is wrong with the shell's syntax, and with the directives and the commands that are berth's. */
    static List<String> faultsOfScript(String lines) {
        Stream<List<String>> directives = lines.lines()
                .filter(line -> line.startsWith("#SBATCH "))
                .map(line -> List.of(line.replace("#SBATCH", "sbatch")
                        .replaceFirst(" #.*", "")
                        .split(" +")));
        return Script.read("#!/bin/bash\n" + lines)
                .map(script -> Stream.concat(
                                directives, script.commands().stream().map(Parsers::words))
                        .flatMap(words -> fault(words).map(fault -> String.join(" ", words) + ": " + fault).stream())
                        .toList())
                .orElse(List.of("bash cannot read it"));
    }

    /** Running text has placeholders and halves of commands, so only the names of commands and long options are judged. */
    static List<String> unknownNamesIn(String span) {
        List<String> words = List.of(span.replaceAll("[\\[\\]]", "").split("\\s+"));
        if (!isBerths(words.getFirst())) {
            return List.of();
        }
        List<String> rest = words.getFirst().equals("berth") ? withoutTarget(tail(words)) : words;
        Stream<String> options =
                rest.stream().filter(word -> word.matches("--\\w.*")).map(word -> word.replaceFirst("=.*", ""));
        if (!rest.isEmpty() && TABLES.containsKey(rest.getFirst())) {
            OptionTable table = requireNonNull(TABLES.get(rest.getFirst()));
            return options.filter(name -> table.options().stream()
                            .noneMatch(option -> option.longNames().contains(name.substring(2))))
                    .toList();
        }
        CommandLine command = COMMANDS;
        for (String word : rest) {
            if (!word.matches("[a-z]+") || command.getSubcommands().isEmpty()) {
                break;
            }
            command = command.getSubcommands().get(word);
            if (command == null) {
                return List.of(word);
            }
        }
        Set<String> known = command.getCommandSpec().optionsMap().keySet();
        return options.filter(name -> !known.contains(name)).toList();
    }

    /** "1" stands for whatever the shell would expand. */
    private static List<String> words(Command command) {
        return command.words().stream()
                .map(word -> word.outline().replace("${UNKNOWN}", "1"))
                .toList();
    }

    private static Optional<String> fault(List<String> words) {
        try {
            parse(words);
            return Optional.empty();
        } catch (Problem | ParameterException refusal) {
            return Optional.of(String.valueOf(refusal.getMessage()));
        }
    }

    private static void parse(List<String> words) {
        String program = words.isEmpty() ? "" : words.getFirst();
        if (WRAPPERS.contains(program)) {
            parse(tail(words).stream()
                    .dropWhile(word -> !isBerths(word) && !isOfTheProject(word))
                    .toList());
        } else if (SLURMS.contains(program)) {
            parseByTable(words);
        } else if (isBerths(program)) {
            List<String> command = withoutTarget(tail(words));
            if (!command.isEmpty() && TABLES.containsKey(command.getFirst())) {
                parseByTable(command);
            } else {
                picocli().parseArgs(tail(words).toArray(String[]::new));
            }
        } else if (isOfTheProject(program) && !Files.isExecutable(Lab.PROJECT.resolve(program))) {
            throw new Problem("the project has no such program");
        }
    }

    private static void parseByTable(List<String> words) {
        OptionTable table = requireNonNull(TABLES.get(words.getFirst()));
        if (RUN_PROGRAMS.contains(words.getFirst())) {
            parse(table.parseUpToProgram(tail(words)).operands());
        } else {
            var _ = table.parse(tail(words));
        }
    }

    private static boolean isBerths(String program) {
        return program.matches("(.*bin/|\\./)?berth") || SLURMS.contains(program);
    }

    private static boolean isOfTheProject(String program) {
        return program.matches("(bench|scripts|\\.ci)/.*");
    }

    private static List<String> withoutTarget(List<String> words) {
        return words.size() > 1 && words.getFirst().equals("--on") ? words.subList(2, words.size()) : words;
    }

    private static List<String> tail(List<String> words) {
        return words.subList(1, words.size());
    }

    private static CommandLine picocli() {
        var nobody = new Caller(List.of(), Map.of(), "/", 0, 0, new Caller.Terminals(false, false, false), List.of());
        var silent = new Console(OutputStream.nullOutputStream(), OutputStream.nullOutputStream());
        return BerthCommand.model(new Context(nobody, silent, Lab.RELEASE)).commandLine();
    }

    private static Map<String, OptionTable> tables() {
        var tables = new HashMap<>(SlurmCommands.optionTables());
        tables.put("run", RunCommand.OPTIONS);
        tables.put("check", CheckCommand.OPTIONS);
        tables.put("modules", ModulesCommand.OPTIONS);
        tables.put("pin", PinCommand.OPTIONS);
        return Map.copyOf(tables);
    }
}
