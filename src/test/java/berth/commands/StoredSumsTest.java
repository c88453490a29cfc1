package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.embedded.store.Past;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The service stores the sums of whole days, and sums a part of a day from its jobs. Both must tell the same. */
class StoredSumsTest {
    private static final Duration BETWEEN_ENDS = Duration.ofMinutes(10);

    @RegisterExtension
    final Lab lab = Lab.onBox();

    @Test
    void storedDaysAgreeWithTheirJobsAndFollowHistoryWhenItChanges() {
        // The last jobs run across a midnight.
        Instant lastEnd = Instant.now()
                .truncatedTo(ChronoUnit.DAYS)
                .minus(Duration.ofDays(1))
                .plusSeconds(60);
        Past.fill(lab, 300, lastEnd, BETWEEN_ENDS);
        assertThat(totals("UTC")).isEqualTo(ofTheFirst(300));
        assertThat(lab.out("berth service stop >/dev/null; grep -la sumOfIds $BERTH_HOME/*/*/usage.db*"))
                .isNotEmpty();
        assertThat(totals("UTC")).isEqualTo(ofTheFirst(300));
        assertThat(totals("Asia/Kathmandu")).isEqualTo(ofTheFirst(300));

        String day = lastEnd.minus(Duration.ofDays(1)).toString().substring(0, 10);
        String period = "TZ=UTC berth report --by day --json --since " + day + " --until ";
        JsonNode stored = json(period + "now").at("/rows/0");
        JsonNode fromJobs = json(period + day + "T23:59:59").at("/rows/0");
        assertThat(stored.path("runs").asInt())
                .isEqualTo(fromJobs.path("runs").asInt())
                .isEqualTo(144 + 1);
        assertThat(cpuSeconds(stored)).as("one job ran in the last second").isEqualTo(cpuSeconds(fromJobs) + 1);

        lab.out("berth service stop");
        Past.fill(Path.of(lab.out("echo $BERTH_HOME/*/*/jobs.db").strip()), 200, lastEnd, BETWEEN_ENDS);
        assertThat(totals("UTC")).isEqualTo(ofTheFirst(200));
    }

    private String totals(String zone) {
        JsonNode sums = json("TZ=" + zone + " berth report --by user --since now-7days --json");
        return sums.path("runs").asInt() + " runs, " + cpuSeconds(sums) + " s";
    }

    /** In the made-up history, job N has one CPU for N + 2 seconds. */
    private static String ofTheFirst(int jobs) {
        return jobs + " runs, " + (jobs * (jobs + 1) / 2 + 2 * jobs) + " s";
    }

    private static long cpuSeconds(JsonNode row) {
        return Math.round(row.requiredAt("/totals/cpu_held_seconds").asDouble());
    }

    private JsonNode json(String command) {
        return JsonMapper.shared().readTree(lab.out(command));
    }
}
