package berth.advice.why;

import berth.model.Job;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Finds the smallest changes that start a job sooner. Giving up more seldom starts a job later, so it tries the end of
 * each ladder and then bisects. That only picks what to try: each change that it returns was itself played forward.
 */
final class EditSearch {
    /** A start that is sooner by less is not worth a change, unless it is now. */
    private static final Duration LEAST_GAIN = Duration.ofMinutes(1);

    private static final int MOST_OFFERED = 3;

    /** A change, and the run that the scheduler gave the job after it. */
    record Proof(List<Edit> edits, Job.Run run) {
        double size() {
            return edits.stream().mapToDouble(Edit::size).sum();
        }

        Instant start() {
            return run.started();
        }
    }

    private final EditTrials trials;
    private final List<List<Edit>> ladders;
    private final Instant now;

    EditSearch(EditTrials trials, List<List<Edit>> ladders, Instant now) {
        this.trials = trials;
        this.ladders = ladders;
        this.now = now;
    }

    /** The soonest first and, of those that are as soon, the smallest. Two changes are made only to better any one. */
    List<Proof> soonerThan(Instant start) {
        var proofs = new ArrayList<Proof>();
        for (List<Edit> ladder : ladders) {
            trials.run(List.of(ladder.getLast()), horizon(start)).ifPresent(most -> {
                proofs.add(smallest(most, 0, ladder, most.start().plusNanos(1)));
                proofs.add(smallest(most, 0, ladder, horizon(start)));
            });
        }
        Instant best =
                proofs.stream().map(Proof::start).min(Comparator.naturalOrder()).orElse(start);
        if (best.isAfter(now)) {
            proofs.addAll(pairs(horizon(best)));
        }
        List<Proof> ranked = proofs.stream()
                .distinct()
                .sorted(Comparator.comparing(Proof::start).thenComparingDouble(Proof::size))
                .toList();
        var offered = new ArrayList<>(ranked.subList(0, Math.min(MOST_OFFERED, ranked.size())));
        // The smallest of all is always among them, even if others gain more.
        ranked.stream()
                .min(Comparator.comparingDouble(Proof::size))
                .filter(least -> !offered.contains(least))
                .ifPresent(least -> offered.set(MOST_OFFERED - 1, least));
        return offered;
    }

    private List<Proof> pairs(Instant horizon) {
        var proofs = new ArrayList<Proof>();
        for (int i = 0; i < ladders.size(); i++) {
            List<Edit> one = ladders.get(i);
            for (List<Edit> other : ladders.subList(i + 1, ladders.size())) {
                if (one.getLast().topic() != other.getLast().topic()) {
                    trials.run(List.of(one.getLast(), other.getLast()), horizon).ifPresent(most -> {
                        Instant asSoon = most.start().plusNanos(1);
                        proofs.add(smallest(smallest(most, 0, one, asSoon), 1, other, asSoon));
                    });
                }
            }
        }
        return proofs;
    }

    /** The proof with the lowest rung, in place of its edit at that position, that still starts before the horizon. */
    private Proof smallest(Proof most, int position, List<Edit> ladder, Instant horizon) {
        Proof best = most;
        for (int fails = -1, works = ladder.size() - 1; works - fails > 1; ) {
            int rung = (fails + works) >>> 1;
            var edits = new ArrayList<>(most.edits);
            edits.set(position, ladder.get(rung));
            Optional<Proof> proof = trials.run(edits, horizon);
            if (proof.isPresent()) {
                best = proof.get();
                works = rung;
            } else {
                fails = rung;
            }
        }
        return best;
    }

    /** What a start must come before to be worth a change. */
    private Instant horizon(Instant start) {
        return start.equals(Instant.MAX) ? start : Collections.max(List.of(start.minus(LEAST_GAIN), now.plusNanos(1)));
    }
}
