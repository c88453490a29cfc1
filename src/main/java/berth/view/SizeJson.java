package berth.view;

import berth.engine.Overview;
import berth.model.Memory;
import org.jspecify.annotations.Nullable;

/** What a job holds or needs. */
public record SizeJson(long cpus, @Nullable Long memoryBytes, long gpus, long shards) {
    public static SizeJson of(Overview.Size size) {
        Memory memory = size.memory();
        return new SizeJson(size.cpus(), memory == null ? null : memory.bytes(), size.gpus(), size.shards());
    }
}
