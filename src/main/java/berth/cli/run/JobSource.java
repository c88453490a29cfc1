package berth.cli.run;

import berth.cli.Terminal;
import berth.engine.Host;
import berth.engine.LocalHost;
import berth.model.Caller;
import berth.model.Problem;
import berth.model.Text;
import berth.slurm.Typography;
import berth.slurm.option.Arguments;
import berth.slurm.option.BatchScript;
import berth.slurm.option.LenientOptions;
import berth.slurm.option.OptionTable;
import berth.sweep.CommandList;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Reads the script, or the list of commands, that {@code berth run} was given. It is on the user's own machine. */
record JobSource(Caller caller, LocalHost host, OptionTable options) {
    CommandList list(String name, Consumer<String> warnings) {
        boolean piped = name.equals("-");
        int limit = CommandList.LARGEST_BYTES + 1;
        try {
            CommandList list = piped
                    ? CommandList.read("stdin", host.readInput(limit))
                    : CommandList.read(name, host.read(caller.absolute(name), limit));
            list.commands().stream()
                    .filter(command -> command.text().chars().anyMatch(c -> c > Byte.MAX_VALUE))
                    .flatMap(command ->
                            Typography.findIn(command.text())
                                    .map(fault -> "line " + command.line() + " has " + fault)
                                    .stream())
                    .findFirst()
                    .ifPresent(warnings);
            return list;
        } catch (IOException unreadable) {
            throw new Problem("cannot read the list " + Text.shownWord(name) + ": " + unreadable.getMessage()
                    + "\n--each takes a file with a command on each line, or - for standard input");
        }
    }

    /** Empty where a command stands in for it. */
    Optional<String> script(Arguments given) {
        List<String> operands = given.operands();
        if (given.afterDashes() && (operands.isEmpty() || given.has("wrap"))) {
            throw new Problem("give one command after --, and no --wrap");
        }
        if (given.afterDashes() || given.has("wrap")) {
            return Optional.empty();
        }
        if (operands.isEmpty() && (caller.terminals().input() || Terminal.inputIsNothing())) {
            throw new Problem("name a script, or give a command after --; see: berth run --help");
        }
        try {
            int limit = BatchScript.LARGEST_BYTES + 1;
            return Optional.of(
                    Text.decode(operands.isEmpty() ? host.readInput(limit) : host.read(existing(given), limit)));
        } catch (IOException unreadable) {
            throw new Problem("cannot read " + (operands.isEmpty() ? "the script" : Text.shownWord(operands.getFirst()))
                    + ": " + unreadable.getMessage());
        }
    }

    private String existing(Arguments given) {
        String path = caller.absolute(given.operands().getFirst());
        if (host.inspect(path).kind() != Host.Status.Kind.MISSING) {
            return path;
        }
        String name = Text.shownWord(given.operands().getFirst());
        Typography.findIn(given.operands().getFirst()).ifPresent(fault -> {
            throw new Problem("there is no script " + name + ", which has " + fault);
        });
        List<String> unknown = LenientOptions.unknown(options, given);
        if (unknown.isEmpty()
                || !unknown.getLast().equals(given.names().getLast())
                || !given.value(unknown.getLast()).orElseThrow().isEmpty()) {
            throw new Problem("there is no script " + name + "; if it is a command, put -- before it: berth run -- "
                    + name + " ...");
        }
        String hint = options.nearest(unknown.getLast())
                .map(nearest -> "\ndid you mean --" + nearest + "?")
                .orElse("");
        throw new Problem("unrecognized option '--%1$s'%2$s\nif it is a Slurm plug-in's, write --%1$s=%3$s"
                .formatted(unknown.getLast(), hint, name));
    }
}
