package berth.slurm.binding;

import berth.model.Device;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one task may use of its step's share of a node.
 *
 * @param tile if not null, it sees only this tile of its one device
 */
public record TaskBinding(
        List<Integer> cpus, List<Device> devices, @Nullable Integer tile, Domains memory) {
    /**
     * Where its memory comes from.
     *
     * @param ids of NUMA domains; none if that is left to the kernel
     * @param strict whether it may not go on to others when these are full
     * @param asked whether the user asked for it, so that the task must not run without
     */
    public record Domains(List<Integer> ids, boolean strict, boolean asked) {
        public static final Domains ANY = new Domains(List.of(), false, false);
    }
}
