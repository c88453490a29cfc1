package berth.advice.check.site;

import berth.advice.check.Rule;
import java.util.List;
import java.util.stream.Stream;

/** The rules that need to know the target. */
public final class SiteRules {
    /** About what the whole site lacks, so they hold in any partition. */
    static final List<SiteRule> SITE_WIDE = List.of(
            new UnknownAccount(),
            new UnknownQos(),
            new UnknownReservation(),
            new UnknownNode(),
            new UnknownFeature(),
            new UnknownGpuType(),
            new NoShards(),
            new ArrayTooLarge(),
            new UnknownPartition());

    /** In the order in which {@link RequestParts} builds a request up. The last objects to whatever is still refused. */
    static final List<SiteRule> PER_PARTITION = List.of(
            new ClosedPartition(),
            new NoGpusInPartition(),
            new NoMatchingNode(),
            new TooManyNodes(),
            new TooManyGpus(),
            new TooManyCpus(),
            new TooMuchMemory(),
            new TimeOverLimit(),
            new OverQuota());

    public static final List<Rule> ALL = Stream.of(
                    SITE_WIDE, PER_PARTITION, List.of(new ShortDefaultTime(), new RequeueErasesOutput()))
            .<Rule>flatMap(List::stream)
            .toList();

    private SiteRules() {}

    /** Whether the rule of this code says that the target will refuse the job. */
    public static boolean foreseesRefusal(String code) {
        return ALL.stream()
                .anyMatch(rule -> rule instanceof SiteRule && rule.code().equals(code));
    }
}
