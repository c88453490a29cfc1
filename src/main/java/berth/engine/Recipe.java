package berth.engine;

import static java.util.Objects.requireNonNull;

import berth.model.Caller;
import berth.model.JobId;
import berth.model.Problem;
import berth.slurm.option.Arguments;
import berth.slurm.option.JobOptions;
import berth.slurm.option.LenientOptions;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a batch job was submitted with, so that it can be shown and run again. It has no variables, since those hold
 * secrets: a job that is run again gets its new caller's.
 *
 * @param name of the script as it was given, or what stood for one. Unless an option says otherwise, it names the job
 * @param options one word each: those of the command line and of SBATCH_ variables, but not the script's own
 * @param folder the one that it was submitted from
 * @param doubts how it may differ from what was submitted; none if berth recorded it then
 * @param lineage null unless {@code berth run} had more to record
 */
@RecordBuilder
public record Recipe(
        String name,
        String script,
        List<String> options,
        List<String> arguments,
        String folder,
        List<String> doubts,
        @Nullable Lineage lineage)
        implements RecipeBuilder.With {
    /** These say how one submit behaves, or are part of the script by now. */
    private static final String[] NOT_THE_JOBS = {"wrap", "wait", "quiet", "verbose", "parsable", "test-only"};

    /** No two of a group may be given together, so a new one takes the place of any. */
    private static final List<List<String>> RIVALS =
            List.of(List.of("mem", "mem-per-cpu", "mem-per-gpu"), List.of("cpus-per-task", "cpus-per-gpu"));

    public Recipe {
        options = List.copyOf(options);
        arguments = List.copyOf(arguments);
        doubts = List.copyOf(doubts);
    }

    public Recipe(
            String name,
            String script,
            List<String> options,
            List<String> arguments,
            String folder,
            List<String> doubts) {
        this(name, script, options, arguments, folder, doubts, null);
    }

    /** Of an order that {@link Order#asScript} gave. */
    public static Recipe of(Order order) {
        List<String> operands = order.given().operands();
        return new Recipe(
                operands.isEmpty() ? "sbatch" : operands.getFirst(),
                requireNonNull(order.script()),
                optionsOf(order.given(), order.inForce()),
                operands.stream().skip(1).toList(),
                order.caller().folder(),
                List.of());
    }

    /** {@code inForce} has the command line's options, the variables' and the script's together. */
    public static List<String> optionsOf(Arguments commandLine, Arguments inForce) {
        return commandLine.over(inForce.fromVariables()).without(NOT_THE_JOBS).words();
    }

    public static Problem hasNoScript(JobId job) {
        return new Problem("job " + job + " belongs to an srun or an salloc, so it has no script");
    }

    /** The options, the script's name and its arguments, as sbatch would be given them. */
    public Arguments commandLine() {
        return LenientOptions.ofCommandLine(JobOptions.SBATCH, options)
                .withOperands(Stream.concat(Stream.of(name), arguments.stream()).toList());
    }

    /** The same job from the same folder, with {@code more} options on top of its own. */
    public Order again(String key, Caller caller, Arguments more) {
        Stream<String> rivals = RIVALS.stream()
                .filter(group -> group.stream().anyMatch(more::has))
                .flatMap(List::stream);
        Arguments own = commandLine()
                .without(Stream.concat(more.names().stream(), rivals).toArray(String[]::new));
        Arguments given = more.over(own).withOperands(own.operands());
        Caller there = caller.in(folder);
        return new Order(key, there, given, LenientOptions.inForce(given, there, script), Order.WATCHED)
                .withScript(script);
    }
}
