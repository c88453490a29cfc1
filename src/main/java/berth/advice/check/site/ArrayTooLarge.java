package berth.advice.check.site;

import static java.util.Objects.requireNonNull;

import berth.advice.check.Finding;
import berth.advice.check.Place;
import berth.model.Indices;
import berth.model.Quota;
import berth.model.Refusal;
import berth.model.Request;
import berth.model.Text;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

final class ArrayTooLarge implements SiteRule {
    @Override
    public String code() {
        return "array-too-large";
    }

    @Override
    public String manual() {
        return """
                An index of the array is over the target's highest, or the array has more tasks than the QOS, your account or your own limit lets you \
                queue, so the job would be refused. Submit it in parts, or let each task take several inputs.""";
    }

    @Override
    public boolean objectsTo(Attempt attempt) {
        Request.Array array = attempt.request().array();
        return array != null
                && attempt.refuses(
                        attempt.parts().accountAndQos().withArray(array), Refusal.Kind.ARRAY, Refusal.Kind.ARRAY_SIZE);
    }

    @Override
    public List<String> suspects(Attempt attempt) {
        return attempt.given("array");
    }

    @Override
    public Stream<Remedy> remedies(Attempt attempt) {
        Request.Array array = array(attempt);
        String throttle = array.throttle() == 0 ? "" : "%" + array.throttle();
        int bound = attempt.site().policy().maxArraySize();
        int size = array.indices().size();
        int most = Math.min(
                bound,
                attempt.access()
                        .fewestSubmitted()
                        .map(quota -> quota.limits().maxSubmitted())
                        .orElse(bound));
        if (size <= most) {
            return Stream.of(Remedy.set("array", "0-" + (size - 1) + throttle)
                    .withPurpose("if the script works out its values from the index"));
        }
        var first = new BitSet();
        array.indices().stream().takeWhile(index -> index < bound).limit(most).forEach(first::set);
        return first.isEmpty()
                ? Stream.empty()
                : Stream.of(Remedy.set("array", Indices.of(first) + throttle)
                        .withPurpose("for the first " + Text.count(first.cardinality(), "task")));
    }

    @Override
    public Finding describe(Attempt attempt, Place place) {
        Indices indices = array(attempt).indices();
        int highest = attempt.site().policy().maxArraySize() - 1;
        if (indices.last() > highest) {
            return finding(place, "index " + indices.last() + " is too high")
                    .note("an array's indices go up to " + highest + " here");
        }
        Quota quota = attempt.access().fewestSubmitted().orElseThrow();
        return finding(place, "the array has " + Text.count(indices.size(), "task") + ", which is too many to queue")
                .note(quota.allows(Text.count(requireNonNull(quota.limits().maxSubmitted()), "job")) + " in the queue");
    }

    private static Request.Array array(Attempt attempt) {
        return requireNonNull(attempt.request().array());
    }
}
