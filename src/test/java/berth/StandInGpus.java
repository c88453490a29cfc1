package berth;

import berth.model.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * GPUs behind a stand-in for NVML, which is compiled against NVIDIA's header. They start as idle A100s of 40 GB.
 *
 * <p>The library reads {@code $BERTH_HOME/gpus/N/} at each call, so a test or a job can write
 * {@code echo 97 >$BERTH_HOME/gpus/0/utilisation}. A missing file is an unsupported reading. Like the real library, it
 * lists the folders once in each process; a GPU whose folder then goes is lost.
 *
 * <ul>
 *   <li>Identity: {@code uuid name bus_id minor capability} ("8.0").
 *   <li>Readings: {@code memory_total memory_used} (MiB), {@code utilisation}, {@code power power_cap} (W),
 *       {@code frequency temperature temperature_limit ecc_corrected ecc_uncorrected pcie_width pcie_full_width}, and
 *       {@code throttle} (NVML's bits: 0x4 power, 0x20 heat). {@code energy} (J) and the rest of nvml.c's start absent.
 *   <li>{@code processes}, {@code graphics_processes} and {@code mps_processes}: lines of "PID MiB".
 *   <li>{@code nvlinks}: a line for each link, with the peer's bus id or "switch".
 *   <li>{@code fault}: "lost", "unknown", "denied", "hang" (until the file changes), "crash" or "segfault". In
 *       {@code gpus/} itself it strikes when the library starts, and may be "mismatch".
 * </ul>
 */
public final class StandInGpus {
    private StandInGpus() {}

    /** Replaces the lab's local.toml. Skips the test if the header is missing. */
    public static void install(Lab lab, int count, String... compilerFlags) {
        lab.out(installation(count, compilerFlags));
    }

    /** For a lab whose user may be unable to read the project. */
    public static void installForUser(Lab lab, int count) {
        lab.asRoot(installation(count));
    }

    /** What to put before a command that runs src/test/c/nvml/install. Skips the test if the header is missing. */
    public static String headerAssignment() {
        Optional<String> include = Stream.of(System.getenv("NVML_INCLUDE"), "/usr/local/cuda/include", "/usr/include")
                .filter(folder -> folder != null && Files.exists(Path.of(folder, "nvml.h")))
                .findFirst();
        Lab.need(include.isPresent(), "nvml.h");
        return "NVML_INCLUDE=" + Text.shellQuoted(include.orElseThrow());
    }

    private static String installation(int count, String... compilerFlags) {
        return "%s \"$PROJECT/src/test/c/nvml/install\" %d %s"
                .formatted(headerAssignment(), count, String.join(" ", compilerFlags));
    }

    public static Path library(Lab lab) {
        return lab.home().resolve("gpus/nvml.so");
    }

    public static String uuid(int gpu) {
        return "GPU-%08x-0000-4000-8000-000000000000".formatted(gpu);
    }

    /** Writes a file under {@code gpus/}, as in {@code set(lab, "0/utilisation", 97)}. */
    public static void set(Lab lab, String file, Object value) {
        try {
            Path path = lab.home().resolve("gpus").resolve(file);
            Files.createDirectories(path.getParent());
            Path draft = Files.writeString(path.resolveSibling(".draft"), value + "\n");
            Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Splits a GPU into MIG instances, such as "1g.5gb". The files of each are in {@code gpus/N/mig/I/}. */
    public static void split(Lab lab, int gpu, String... profiles) {
        for (int index = 0; index < profiles.length; index++) {
            String folder = gpu + "/mig/" + index + "/";
            String[] sizes = profiles[index].split("\\D+", -1);
            set(lab, folder + "uuid", "MIG-%08x-%04x-4000-8000-000000000000".formatted(gpu, index));
            set(lab, folder + "name", "NVIDIA A100-SXM4-40GB MIG " + profiles[index]);
            set(lab, folder + "gpu_instance", index + 1);
            set(lab, folder + "compute_instance", 0);
            set(lab, folder + "slices", sizes[0]);
            set(lab, folder + "memory_total", Integer.parseInt(sizes[1]) * 1024 - 256);
            set(lab, folder + "memory_used", 12);
            set(lab, folder + "processes", "");
        }
    }
}
