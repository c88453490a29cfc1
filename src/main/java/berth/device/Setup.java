package berth.device;

import berth.model.Device;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Where the probes look.
 *
 * @param root of /sys, /dev, /proc and the vendors' commands
 * @param libraries to load instead of the usual ones
 */
public record Setup(Path root, Map<Device.Maker, String> libraries) {
    /** Not the caller's PATH, since a service serves many shells. */
    private static final List<String> COMMAND_FOLDERS = List.of(
            "usr/local/bin", "usr/bin", "bin", "usr/sbin", "usr/local/nvidia/bin", "usr/lib/wsl/lib", "opt/rocm/bin");

    public Setup {
        libraries = Map.copyOf(libraries);
    }

    Vendor.Access access(Backend backend) {
        return new Vendor.Access(
                libraries.getOrDefault(backend.maker(), backend.library()),
                root,
                COMMAND_FOLDERS.stream().map(root::resolve).toList());
    }
}
