package berth.json;

import static org.assertj.core.api.Assertions.assertThat;

import berth.engine.Receipt;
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
            assertThat(Json.read(Json.write(reason), Reason.class)).isEqualTo(reason);
        }
    }

    @Test
    void fieldsMayComeAndGoBetweenVersions() {
        assertThat(Json.read(Text.encode("{\"job\":7,\"notes\":[\"a\"],\"added\":{\"x\":[1]}}"), Receipt.class))
                .isEqualTo(new Receipt(new JobId(7), List.of("a"), List.of()));
    }
}
