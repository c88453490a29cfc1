package berth.service.calls;

import static org.assertj.core.api.Assertions.assertThat;

import berth.engine.Layout;
import berth.json.Json;
import berth.model.Site;
import berth.model.Upkeep;
import berth.model.User;
import berth.site.SiteFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PackedLayoutTest {
    @Test
    void aLargeSiteCrossesTheSocketWholeAndSmall(@TempDir Path folder) throws IOException {
        Site site = SiteFile.read(Files.writeString(folder.resolve("large.toml"), """
                version = 1

                [[nodes]]
                names = "cpu[001-200]"
                cpus = 128
                memory = "256G"

                [[nodes]]
                names = "gpu[001-200]"
                cpus = 64
                memory = "512G"
                gpus = 4
                gpu_type = "a100"
                """));
        var layout = new Layout(Instant.EPOCH, site, Upkeep.NONE, new User("ada", 1000, "ada", 1000));

        byte[] packed = Json.write(PackedLayout.of(layout));

        assertThat(Json.read(packed, PackedLayout.class).unpack()).isEqualTo(layout);
        assertThat(packed.length).isLessThan(Json.write(layout).length / 10);
    }
}
