package berth.engine;

import berth.model.Caller;
import berth.model.JobId;
import berth.model.Problem;
import berth.slurm.option.Arguments;
import berth.slurm.option.JobOptions;
import berth.slurm.option.LenientOptions;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a batch job was submitted with, so that it can be shown and run again. It has no variables, since those hold
 * secrets: a job that is run again gets its new caller's.
 *
 * @param name of the script as it was given, or what stood for one. Unless an option says otherwise, it names the job
 * @param options one word each: those of the command line and of SBATCH_ variables, but not the script's own
 * @param folder the one that it was submitted from
 * @param doubts how it may differ from what was submitted; none if berth recorded it then
 */
@RecordBuilder
public record Recipe(
        String name, String script, List<String> options, List<String> arguments, String folder, List<String> doubts)
        implements RecipeBuilder.With {
    /** These say how one submit behaves, or are part of the script by now. */
    private static final String[] NOT_THE_JOBS = {"wrap", "wait", "quiet", "verbose", "parsable", "test-only"};

    public Recipe {
        options = List.copyOf(options);
        arguments = List.copyOf(arguments);
        doubts = List.copyOf(doubts);
    }

    /** {@code inForce} has the command line's options, the variables' and the script's together. */
    public static List<String> optionsOf(Arguments commandLine, Arguments inForce) {
        return LenientOptions.words(commandLine.over(inForce.fromVariables()).without(NOT_THE_JOBS));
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
        Arguments own = commandLine();
        Arguments given = more.over(own).withOperands(own.operands());
        Caller there = caller.in(folder);
        return new Order(key, there, given, LenientOptions.inForce(given, there, script), Order.WATCHED, script, false);
    }
}
