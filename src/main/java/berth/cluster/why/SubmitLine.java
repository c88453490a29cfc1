package berth.cluster.why;

import berth.cluster.Values;
import berth.engine.Host;
import berth.model.Caller;
import berth.model.PathNames;
import berth.model.Problem;
import berth.model.Request;
import berth.model.Resources;
import berth.model.Text;
import berth.slurm.option.Arguments;
import berth.slurm.option.BadOption;
import berth.slurm.option.JobOptions;
import berth.slurm.option.LenientOptions;
import berth.slurm.option.ResourceOptions;
import java.util.List;

/**
 * Recovers what the accounts lack of a forgotten job, its files and its resources, from the command that submitted it
 * and from its script as that is now. Slurm keeps that command with its quotes gone, so this may find nothing.
 */
public record SubmitLine(String line, Host host, Caller caller) {
    private static final int HEADER_BYTES = 64 << 10;

    public Request complete(Request recorded, boolean array) {
        List<String> words = Text.words(line, ' ');
        if (!words.isEmpty() && List.of("srun", "salloc").contains(PathNames.nameOf(words.getFirst()))) {
            return recorded.withKind(Request.Kind.SRUN);
        }
        Arguments options = options(words, recorded);
        String output = options.name("output").orElse(Values.usualOutput(array));
        return recorded.withStreams(new Request.Streams(
                        "/dev/null", output, options.name("error").orElse(output), false))
                .withResources(resources(options));
    }

    private Arguments options(List<String> words, Request recorded) {
        try {
            Arguments given = LenientOptions.ofCommandLine(
                    JobOptions.SBATCH, words.stream().skip(1).toList());
            String script = given.operands().stream()
                    .findFirst()
                    .filter(_ -> !given.has("wrap"))
                    // `berth run` pipes the script, and names the job after it.
                    .map(path -> path.equals("/dev/stdin") ? recorded.name() : path)
                    .map(path -> PathNames.resolve(recorded.folder(), path))
                    .map(path -> Text.decode(host.piece(path, 0, HEADER_BYTES).bytes()))
                    .orElse("");
            return LenientOptions.inForce(given, caller, script);
        } catch (BadOption _) {
            return Arguments.NONE;
        }
    }

    private static Resources resources(Arguments options) {
        try {
            return ResourceOptions.asGiven(options);
        } catch (Problem _) {
            return Resources.UNSAID;
        }
    }
}
