package berth.advice.check.site;

import static java.util.Objects.requireNonNullElse;

import berth.advice.check.Finding;
import berth.advice.check.Place;
import berth.model.Refusal;
import berth.model.Request;
import berth.model.TimeLimit;
import java.util.List;
import java.util.stream.Stream;

final class TimeOverLimit implements SiteRule {
    @Override
    public String code() {
        return "time-over-limit";
    }

    @Override
    public String manual() {
        return """
                `--time` is longer than the partition, the QOS, your account or your own limit allows, so the job would be refused. Shorten it, or move to \
                a partition that the finding names. With `--time-min`, a longer `--time` is cut to the limit instead.""";
    }

    @Override
    public boolean objectsTo(Attempt attempt) {
        Request asked = attempt.request();
        Request timed =
                attempt.parts().inPartition().withTimeLimit(asked.timeLimit()).withLeastTime(asked.leastTime());
        return attempt.refuses(timed, Refusal.Kind.TIME_LIMIT, Refusal.Kind.QUOTA_TIME_LIMIT);
    }

    @Override
    public List<String> suspects(Attempt attempt) {
        return attempt.given("time-min", "time");
    }

    @Override
    public Stream<Remedy> remedies(Attempt attempt) {
        return Stream.of(Remedy.set(suspects(attempt).getFirst(), Phrases.limit(most(attempt))));
    }

    @Override
    public Finding describe(Attempt attempt, Place place) {
        Request request = attempt.request();
        TimeLimit asked = requireNonNullElse(request.leastTime(), request.timeLimit());
        TimeLimit most = most(attempt);
        String allowance = most.equals(attempt.partition().maxTime())
                ? "partition " + Phrases.quoted(attempt.partition().name()) + " allows " + Phrases.inWords(most)
                : attempt.access().shortestTime().orElseThrow().allows(Phrases.inWords(most));
        return finding(place, "the job asks for " + Phrases.inWords(asked) + ", and " + allowance);
    }

    static TimeLimit most(Attempt attempt) {
        return attempt.access().longestTimeIn(attempt.partition());
    }
}
