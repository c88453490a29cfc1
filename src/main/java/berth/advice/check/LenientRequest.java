package berth.advice.check;

import berth.model.Caller;
import berth.model.Problem;
import berth.model.Request;
import berth.slurm.option.Arguments;
import berth.slurm.option.Requests;
import berth.slurm.option.UserFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A request made from as many of the options as sbatch accepts together.
 *
 * @param options those that the request was made from
 * @param clashes why the others were left out
 * @param warnings what sbatch would say of those that are left
 */
public record LenientRequest(Request request, Arguments options, List<Clash> clashes, List<String> warnings) {
    /** The fewest options that sbatch refuses together, which may be one. The last of them was left out. */
    public record Clash(List<String> names, Problem problem) {}

    private record Reader(Caller caller, UserFiles files, String jobName) {
        Request read(Arguments options, Consumer<String> warnings) {
            return new Requests(options, caller, files, warnings).read(Request.Kind.SBATCH, jobName);
        }

        Optional<Problem> refusal(Arguments options) {
            try {
                var _ = read(options, _ -> {});
                return Optional.empty();
            } catch (Problem problem) {
                return Optional.of(problem);
            }
        }

        /** The fewest options that still get this complaint, found by leaving each out in turn. */
        List<String> causes(Arguments options, Problem problem) {
            Arguments needed = options;
            for (String name : options.names()) {
                Arguments fewer = needed.without(name);
                if (refusal(fewer)
                        .filter(other -> other.getMessage().equals(problem.getMessage()))
                        .isPresent()) {
                    needed = fewer;
                }
            }
            return needed.names().stream().distinct().toList();
        }
    }

    static LenientRequest of(Arguments all, Caller caller, UserFiles files, String jobName) {
        var reader = new Reader(caller, files, jobName);
        var clashes = new ArrayList<Clash>();
        Arguments options = all;
        while (true) {
            try {
                var warnings = new ArrayList<String>();
                Request request = reader.read(options, warnings::add);
                return new LenientRequest(request, options, List.copyOf(clashes), List.copyOf(warnings));
            } catch (Problem problem) {
                List<String> names = reader.causes(options, problem);
                if (names.isEmpty()) {
                    throw problem;
                }
                clashes.add(new Clash(names, problem));
                options = options.without(names.getLast());
            }
        }
    }
}
