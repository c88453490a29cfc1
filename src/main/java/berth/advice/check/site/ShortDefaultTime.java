package berth.advice.check.site;

import berth.advice.check.Finding;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import berth.advice.check.Subject;
import berth.model.TimeLimit;
import java.util.stream.Stream;

final class ShortDefaultTime implements Rule {
    private static final TimeLimit SHORT = new TimeLimit(60);
    private static final TimeLimit OFFERED = new TimeLimit(4 * 60);

    @Override
    public String code() {
        return "short-default-time";
    }

    @Override
    public Severity severity() {
        return Severity.WARNING;
    }

    @Override
    public String manual() {
        return """
                The job has no `--time`, so it is killed at its partition's default, which is an hour or less though the \
                partition allows more. Say how long it needs.""";
    }

    @Override
    public Stream<Finding> check(Subject subject) {
        return subject.get(Diagnosis.OF).inItsOwnPartition().filter(_ -> subject.lacks("time")).stream()
                .flatMap(attempt -> {
                    TimeLimit given = attempt.demand().timeLimit();
                    TimeLimit most = TimeOverLimit.most(attempt);
                    Remedy longer = Remedy.set("time", Phrases.limit(OFFERED.atMost(most)));
                    if (given.exceeds(SHORT) || !most.exceeds(given)) {
                        return Stream.empty();
                    }
                    return Stream.of(finding(
                                    subject.placeOf("partition"),
                                    "the job has no --time, so it is killed after " + Phrases.inWords(given))
                            .note("that is the default of partition %s, which allows %s"
                                    .formatted(
                                            Phrases.quoted(attempt.partition().name()), Phrases.inWords(most)))
                            .help("say how long it needs", longer.fix(subject)));
                });
    }
}
