package berth.service.calls;

import static java.util.Objects.requireNonNull;

import berth.dialect.launch.BatchJobs;
import berth.engine.Order;
import berth.engine.Recipe;
import berth.engine.Submission;
import berth.engine.TargetFiles;
import berth.model.Caller;
import berth.model.Fuse;
import berth.model.Program;
import berth.slurm.option.Arguments;
import berth.slurm.option.JobOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A job as berth's own commands hand it to the service: sbatch's words, and never a finished request. The service reads
 * them as it reads sbatch's, so no client can queue what those words could not ask for.
 *
 * @param ofCommand whether the operands are a command, and not a script
 * @param provided the programs that berth puts on the job's PATH
 * @param files what the client found when it read the words itself
 */
public record SbatchWords(
        String key,
        Caller caller,
        List<String> words,
        boolean ofCommand,
        @Nullable String script,
        @Nullable Recipe recipe,
        @Nullable Fuse fuse,
        Map<String, String> defaults,
        SeenFiles files,
        List<String> provided) {
    public SbatchWords {
        requireNonNull(key);
        requireNonNull(caller.folder());
        requireNonNull(caller.terminals());
        requireNonNull(files);
    }

    public static SbatchWords of(Order order, SeenFiles files, List<String> provided) {
        var words = new ArrayList<>(order.given().words());
        words.add("--");
        words.addAll(order.given().operands());
        return new SbatchWords(
                order.key(),
                order.caller(),
                words,
                order.given().afterDashes(),
                order.script(),
                order.recipe(),
                order.fuse(),
                order.defaults(),
                files,
                provided);
    }

    public BatchJobs.Prepared read(TargetFiles host, String user, Consumer<String> warnings) {
        Arguments arguments = JobOptions.SBATCH.parseUpToProgram(words);
        var jobs = new BatchJobs(caller, host, user, key, warnings);
        return ofCommand ? jobs.ofCommand(arguments, script, provided) : jobs.ofScript(arguments, script);
    }

    /** In the service. The client has given the warnings. */
    public Submission submission(String user, String ownKey) {
        Submission plain = read(files, user, _ -> {}).submission();
        Program program = plain.program();
        for (Map.Entry<String, String> variable : defaults.entrySet()) {
            program = program.withDefault(variable.getKey(), variable.getValue());
        }
        return new Submission(
                ownKey,
                plain.folder(),
                plain.session(),
                plain.request().withQueueing(plain.request().queueing().withFuse(fuse)),
                program,
                recipe != null ? recipe : plain.recipe());
    }
}
