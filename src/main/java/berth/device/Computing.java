package berth.device;

import berth.model.Device;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells real work on a device from whatever merely has it open. */
public final class Computing {
    /** A monitor's context takes 2 to 7 MB, and MPS's idle server about 30. CUDA's smallest takes over 100. */
    private static final long LARGEST_IDLE_CONTEXT_BYTES = 64L << 20;

    /** An idle Gaudi shows up to 768 MiB in use. */
    private static final double LARGEST_IDLE_GAUDI_BYTES = 2L << 30;

    /** As the kernel names them, in 15 letters. Some hold a compute context, to encode or to filter. */
    private static final Pattern DISPLAYS_AND_MONITORS = Pattern.compile(
            "X|Xorg|Xwayland|Xvnc|Xtigervnc|gnome-shell|gnome-remote-de|kwin.*|plasmashell|mutter.*|cinnamon|sway|weston"
                    + "|Hyprland|xpumd|xpu-smi|xpumcli|sysmon|nvtop|nvitop|nvidia-smi|nv-hostengine|dcgm-exporter"
                    + "|nvidia-persiste|amd-smi|rocm-smi|hl-smi");

    private Computing() {}

    /** {@code program} is null where the process cannot be seen. */
    public static boolean is(Reading.Client client, @Nullable String program) {
        if (program != null && DISPLAYS_AND_MONITORS.matcher(program).matches()) {
            return false;
        }
        boolean mayCompute = client.engines().isEmpty() || client.engines().contains("compute");
        return mayCompute && (client.memoryBytes() == null || client.memoryBytes() > LARGEST_IDLE_CONTEXT_BYTES);
    }

    /** Where processes cannot be listed: whether more memory is taken than a driver or a desktop would explain. */
    public static boolean showsInMemory(Card card, Reading reading) {
        if (reading.clientsKnown() || card.sharesHostMemory() || card.integrated()) {
            return false;
        }
        double idle = card.device().maker() == Device.Maker.GAUDI
                ? LARGEST_IDLE_GAUDI_BYTES
                : reading.value(Metric.MEMORY_TOTAL).orElse(Double.MAX_VALUE) / 2;
        return reading.value(Metric.MEMORY_USED).filter(used -> used > idle).isPresent();
    }
}
