package berth.advice.why;

import berth.engine.Explanation;
import berth.engine.Explanation.Case;
import berth.engine.Explanation.Cause;
import berth.model.JobState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/**
 * An explanation, with what its jobs' error output adds, and with an array's tasks grouped by cause.
 *
 * @param outputs by the job that wrote each
 */
public record Postmortem(Explanation explanation, List<Case> cases, Map<String, ErrorOutput> outputs) {
    /** These say only that the job failed, so a clue in its output says more. */
    private static final Set<String> VAGUE = Set.of(ExitCauses.EXIT_CODE, EndCauses.FAILED_STEP);

    /** Each may be a round trip to another machine. */
    private static final int MOST_READS_AT_ONCE = 4;

    public static Postmortem of(Explanation explanation, ErrorOutput.Source files) {
        var outputs = new ConcurrentHashMap<String, ErrorOutput>();
        List<Case> cases = explanation.cases().stream()
                .gather(Gatherers.mapConcurrent(MOST_READS_AT_ONCE, each -> {
                    Explanation.Run run = each.run();
                    if (run == null || run.log() == null) {
                        return each;
                    }
                    ErrorOutput output = ErrorOutput.of(run.log(), files);
                    outputs.put(run.job(), new ErrorOutput(output.path(), output.status(), List.of(), output.tail()));
                    return withClues(each, run, new ErrorLines(output.lines()), explanation.simulated());
                }))
                .toList();
        return new Postmortem(explanation, Grouping.byCause(cases), outputs);
    }

    public Optional<ErrorOutput> outputOf(Case ended) {
        return Optional.ofNullable(ended.run()).map(run -> outputs.get(run.job()));
    }

    private static Case withClues(Case ended, Explanation.Run run, ErrorLines errors, boolean simulated) {
        var recorded = new ArrayList<>(ended.causes());
        boolean vague = VAGUE.contains(recorded.getFirst().code());
        var blamed = new ArrayList<Cause>();
        var besides = new ArrayList<Cause>();
        for (Clue clue : Clue.values()) {
            if (clue == Clue.MEMORY_LIMIT && ended.state() == JobState.OUT_OF_MEMORY) {
                continue;
            }
            Optional<String> fatal = errors.fatal(clue);
            if (fatal.isPresent()) {
                // Slurm's word on a kill says more than the signal does.
                boolean explainsAKill = clue == Clue.MEMORY_LIMIT && ended.state() == JobState.FAILED;
                (vague || explainsAKill ? blamed : besides).add(clue.shownBy(fatal.get(), run, simulated));
            } else {
                errors.first(clue).ifPresent(line -> besides.add(earlier(clue.shownBy(line, run, simulated))));
            }
        }
        if (vague && blamed.isEmpty()) {
            errors.last().ifPresent(error -> recorded.set(0, quoting(error, recorded.getFirst())));
        }
        return ended.withCauses(
                Stream.of(blamed, recorded, besides).flatMap(List::stream).toList());
    }

    private static Cause earlier(Cause cause) {
        return new Cause(cause.code(), "earlier, " + cause.message(), cause.details());
    }

    private static Cause quoting(String error, Cause cause) {
        return cause.withDetails(
                Stream.concat(Stream.of("its last error is: " + ErrorOutput.clipped(error)), cause.details().stream())
                        .toList());
    }
}
