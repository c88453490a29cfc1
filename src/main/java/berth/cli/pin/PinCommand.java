package berth.cli.pin;

import berth.cli.Context;
import berth.model.PathNames;
import berth.model.Problem;
import berth.model.Text;
import berth.os.Machine;
import berth.pin.Cell;
import berth.pin.Pinning;
import berth.pin.Rank;
import berth.slurm.option.Arguments;
import berth.slurm.option.BadOption;
import berth.slurm.option.Option;
import berth.slurm.option.OptionTable;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** It runs once for each rank, so on the way to a program it starts neither picocli, nor Jackson, nor a service. */
public record PinCommand(Context context) {
    private static final int FAILED = 125;
    private static final List<String> LAUNCHERS = List.of("srun", "mpirun", "mpiexec", "torchrun");
    private static final List<String> ONLY_TO_SHOW = List.of("ranks", "on", "node", "partition");
    public static final OptionTable OPTIONS = new OptionTable(List.of(
            Option.own("--cell=tile|device", "What a rank gets. By default a device, or a tile if there are too few."),
            Option.own("--no-mask", "Bind only cores and memory. The default under torchrun."),
            Option.own("--mask", "Set the mask even under torchrun."),
            Option.own("--memory=bind|prefer|none", "Keep memory near the cores (the default), try to, or leave it."),
            Option.own("-v, --verbose", "Have each rank say where it runs."),
            Option.own("--show", "Print the plan, and run nothing."),
            Option.own("--json", "Print the plan as JSON."),
            Option.own("--shell", "Print the plan as a wrapper script that needs no berth."),
            Option.own("-n, --ranks=N", "Plan for so many ranks on the node. By default the job's, or one a cell."),
            Option.own("--on=TARGET", "Plan for a node of a site or a cluster."),
            Option.own("-p, --partition=NAME", "Take the node from this partition."),
            Option.own("--node=NAME", "Take this node."),
            Option.own("-h, --help", "Show this help.")));
    public static final String USAGE = """
            Usage: LAUNCHER berth pin [OPTION...] -- PROGRAM [ARGUMENT...]
                   berth pin --show|--json|--shell [OPTION...]

            Gives each rank its own GPU or tile, and the cores and memory nearest to it.
            It goes under srun, any MPI's mpirun, or torchrun --no-python.

            """;

    public int run(List<String> words) {
        try {
            Arguments arguments = OPTIONS.parseUpToProgram(words);
            if (arguments.has("help")) {
                context.console().print(USAGE + OPTIONS.help());
            } else if (Stream.of("show", "json", "shell").anyMatch(arguments::has)) {
                show(arguments);
            } else {
                launch(arguments);
            }
            return 0;
        } catch (BadOption bad) {
            context.console().error(bad.getMessage() + "\nsee: berth pin --help");
        } catch (Problem problem) {
            context.console().error(problem.getMessage());
        }
        return FAILED;
    }

    private void launch(Arguments arguments) {
        for (String option : ONLY_TO_SHOW) {
            if (arguments.has(option)) {
                throw new Problem(
                        "--" + option + " goes with --show or --shell; a program runs where its launcher put it");
            }
        }
        if (arguments.operands().isEmpty()) {
            throw new Problem("name a program, as in: srun berth pin -- ./program\nto see the plan: berth pin --show");
        }
        var here = new Surroundings(context.caller());
        Rank rank = here.rank();
        Pinning pinning = here.pinning(rank, kind(arguments), isMasked(arguments, rank));
        pinning.warnings().forEach(context.console()::warn);
        String program = PathNames.nameOf(arguments.operands().getFirst());
        if (pinning.masked() && rank.local() == 0 && LAUNCHERS.contains(program.replaceFirst("\\..*", ""))) {
            context.console()
                    .warn("this pins " + Text.printable(program)
                            + " itself, and not each of its ranks; put berth pin under it instead");
        }
        MemoryPolicy memory = memory(arguments, !pinning.view().simulated());
        if (arguments.has("verbose")) {
            context.console().say(PlanText.remarks(pinning, memory));
        }
        new RelayOrders(pinning, context.caller(), memory).send(arguments.operands());
    }

    private void show(Arguments arguments) {
        if (!arguments.operands().isEmpty()) {
            throw new Problem("a plan is shown without running anything; leave out "
                    + Text.shownWord(arguments.operands().getFirst()));
        }
        if (arguments.has("shell") && arguments.has("json")) {
            throw new Problem("give --shell or --json, not both");
        }
        if (arguments.has("verbose")) {
            throw new Problem("--verbose goes with a program; a plan already shows all that it would say");
        }
        Optional<Integer> ranks = arguments.value("ranks", PinCommand::ranks);
        boolean isOfASite = Preview.isOfASite(arguments, context.caller());
        Pinning pinning = isOfASite
                ? new Preview(context, arguments).pinning(ranks, kind(arguments), isMasked(arguments, Rank.ALONE))
                : here(arguments, ranks);
        MemoryPolicy memory = memory(arguments, !isOfASite && !pinning.view().simulated());
        pinning.warnings().forEach(context.console()::warn);
        if (arguments.has("shell")) {
            context.console().print(new PlanScript(pinning, memory).text());
        } else if (arguments.has("json")) {
            context.console().printJson(PlanJson.of(pinning, memory, context.caller()));
        } else {
            context.console().print(PlanText.page(pinning, memory, context.caller()));
        }
    }

    private Pinning here(Arguments arguments, Optional<Integer> ranks) {
        var here = new Surroundings(context.caller());
        Rank own = here.rank();
        if (arguments.has("shell") && ranks.isEmpty() && own.count() != null && own.count() > 1) {
            throw new Problem(
                    "one script serves all ranks; run berth pin --shell once, in the job's script, with no launcher");
        }
        // One task alone, such as salloc's shell, is asking on behalf of the ranks to come.
        Rank rank = ranks.isPresent() || Objects.equals(own.count(), 1)
                ? Rank.firstOf(ranks.or(() ->
                                Rank.tasksOfJob(context.caller().environment()).filter(tasks -> tasks > 1))
                        .orElse(null))
                : own;
        return here.pinning(rank, kind(arguments), isMasked(arguments, own));
    }

    private static boolean isMasked(Arguments arguments, Rank rank) {
        return arguments.lastOf("mask", "no-mask").map("mask"::equals).orElse(!rank.picksItsDevice());
    }

    private static Cell.@Nullable Kind kind(Arguments arguments) {
        return choice(arguments, "cell", Cell.Kind.values()).orElse(null);
    }

    /** A policy that numactl or srun --mem-bind has set is the user's own choice, and stays. */
    private MemoryPolicy memory(Arguments arguments, boolean isForThisProcess) {
        Optional<MemoryPolicy> asked = choice(arguments, "memory", MemoryPolicy.values());
        Optional<String> inherited = isForThisProcess ? Machine.THIS.memoryPolicy() : Optional.empty();
        if (inherited.isEmpty()) {
            return asked.orElse(MemoryPolicy.BIND);
        }
        if (asked.filter(policy -> policy != MemoryPolicy.NONE).isPresent()) {
            context.console().warn("--memory has no effect, since the rank inherits the policy " + inherited.get());
        }
        return MemoryPolicy.NONE;
    }

    private static <E extends Enum<E>> Optional<E> choice(Arguments arguments, String option, E[] choices) {
        List<String> words = Stream.of(choices)
                .map(each -> each.name().toLowerCase(Locale.ROOT))
                .toList();
        return arguments.value(option).map(word -> {
            if (!words.contains(word)) {
                throw new Problem(
                        "--%s takes %s, not %s".formatted(option, String.join(" or ", words), Text.shownWord(word)));
            }
            return choices[words.indexOf(word)];
        });
    }

    private static int ranks(String text) {
        if (!text.matches("[1-9]\\d{0,3}") || Integer.parseInt(text) > Rank.MOST) {
            throw new Problem("--ranks takes a number from 1 to " + Rank.MOST + ", not " + Text.shownWord(text));
        }
        return Integer.parseInt(text);
    }
}
