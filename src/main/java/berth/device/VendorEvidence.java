package berth.device;

import berth.model.Text;
import berth.os.Disk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * What shows of one vendor without calling it. With no evidence there is no probe, and when it changes the devices
 * are listed again.
 *
 * @param hardware its PCI devices, and its driver's files
 * @param software its commands, and a library that was named for it, each with its file's time
 */
record VendorEvidence(List<String> hardware, List<String> software) {
    static final VendorEvidence NONE = new VendorEvidence(List.of(), List.of());

    private static final Pattern PLAIN_NAME = Pattern.compile("[\\w.]+(?<![.])");

    static VendorEvidence of(Backend backend, Setup setup, PciBus bus) {
        var hardware = new ArrayList<>(bus.addresses(backend.pciId()));
        backend.files().forEach(pattern -> find(setup.root(), Text.split(pattern, '/'), hardware));

        var software = new ArrayList<String>();
        Vendor.Access access = setup.access(backend);
        for (Path folder : access.searchPath()) {
            for (String command : backend.commands()) {
                Path file = folder.resolve(command);
                Disk.modified(file).ifPresent(time -> software.add(file + " " + time.toMillis()));
            }
        }
        String library = setup.libraries().get(backend.maker());
        if (library != null) {
            software.add(library + " " + Disk.modified(Disk.path("/" + library)).map(FileTime::toMillis));
        }
        return new VendorEvidence(hardware, software);
    }

    boolean isEmpty() {
        return hardware.isEmpty() && software.isEmpty();
    }

    boolean showsAnAccelerator() {
        return hardware.stream().anyMatch(trace -> !KernelFiles.isBuiltInGraphics(trace));
    }

    private static void find(Path from, List<String> parts, List<String> found) {
        if (!Files.exists(from)) {
            return;
        }
        if (parts.isEmpty()) {
            found.add(from.toString());
            return;
        }
        String part = parts.getFirst();
        List<Path> next =
                PLAIN_NAME.matcher(part).matches() ? List.of(from.resolve(part)) : KernelFiles.list(from, part);
        next.forEach(entry -> find(entry, parts.subList(1, parts.size()), found));
    }
}
