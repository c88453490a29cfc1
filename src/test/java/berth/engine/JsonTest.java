package berth.engine;

import static org.assertj.core.api.Assertions.assertThat;

import berth.model.Holdup;
import berth.model.JobId;
import berth.model.Reason;
import berth.model.Text;
import java.util.List;
import org.junit.jupiter.api.Test;

class JsonTest {
    @Test
    void aSealedValueKeepsItsKind() {
        for (Reason reason : List.of(
                new Reason.Behind(new JobId(3)),
                new Reason.NoLongerFits(),
                new Reason.Shortage(List.of(new Reason.Lack("2 GPUs", "1"))))) {
            var holdup = new Holdup(new JobId(4), "main", reason);
            assertThat(Json.read(Json.write(holdup), Holdup.class)).isEqualTo(holdup);
        }
    }

    @Test
    void fieldsMayComeAndGoBetweenVersions() {
        assertThat(Json.read(Text.encode("{\"job\":7,\"notes\":[\"a\"],\"added\":{\"x\":[1]}}"), Receipt.class))
                .isEqualTo(new Receipt(new JobId(7), List.of("a"), List.of()));
    }
}
