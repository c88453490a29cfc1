package berth.advice.check.site;

import berth.advice.check.Finding;
import berth.advice.check.Place;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import berth.advice.check.Subject;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One cause for which a target refuses a job. It is asked only once the rules before it in {@link SiteRules} are
 * satisfied, so it may take their parts of the request as sound.
 */
public interface SiteRule extends Rule {
    boolean objectsTo(Attempt attempt);

    /** The options in force that could be at fault, the likeliest first. */
    List<String> suspects(Attempt attempt);

    /** What to try, the best first. Each is put to the test, so it need not be right. */
    Stream<Remedy> remedies(Attempt attempt);

    Finding describe(Attempt attempt, Place place);

    @Override
    default Severity severity() {
        return Severity.ERROR;
    }

    @Override
    default Stream<Finding> check(Subject subject) {
        return subject.get(Diagnosis.OF).findings().stream()
                .filter(finding -> finding.code().equals(code()));
    }

    default boolean isCuredBy(Attempt attempt, Remedy remedy) {
        return attempt.after(remedy).filter(next -> !objectsTo(next)).isPresent();
    }

    /** The remedy for the largest number from 1 to {@code most} that cures it, if 1 does. */
    default Stream<Remedy> largest(Attempt attempt, long most, LongFunction<Remedy> remedy) {
        if (most < 1 || !isCuredBy(attempt, remedy.apply(1))) {
            return Stream.empty();
        }
        long fits = 1;
        for (long bound = most; fits < bound; ) {
            long middle = bound - (bound - fits) / 2;
            if (isCuredBy(attempt, remedy.apply(middle))) {
                fits = middle;
            } else {
                bound = middle - 1;
            }
        }
        return Stream.of(remedy.apply(fits));
    }

    /** The options, with those first whose own remedy would be enough. */
    default List<String> likeliestFirst(Attempt attempt, List<String> options, Function<String, Remedy> remedy) {
        Map<Boolean, List<String>> byCure =
                options.stream().collect(Collectors.partitioningBy(option -> isCuredBy(attempt, remedy.apply(option))));
        return Stream.of(true, false)
                .flatMap(cures -> byCure.getOrDefault(cures, List.of()).stream())
                .toList();
    }
}
