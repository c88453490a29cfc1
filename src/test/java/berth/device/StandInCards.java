package berth.device;

import berth.Lab;
import berth.model.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;

/** Cards behind a stand-in library, which reads a folder for each at every call. The lab's folder stands in for "/". */
public abstract class StandInCards {
    protected final Lab lab;
    private final String name;

    protected StandInCards(Lab lab, String name) {
        this.lab = lab;
        this.name = name;
    }

    /** Compiles src/test/c/NAME/NAME.c. */
    protected final void compile(String... flags) {
        lab.out(
                "mkdir -p %1$s && cc -shared -fPIC -Wall -Wextra -Werror -DCARDS=\\\"%1$s\\\" %2$s -o %3$s \"$PROJECT/src/test/c/%4$s/%4$s.c\""
                        .formatted(
                                Text.shellQuoted(folder().toString()),
                                String.join(" ", flags),
                                Text.shellQuoted(library().toString()),
                                name));
    }

    public final Path library() {
        return folder().resolve(name + ".so");
    }

    public final Vendor.Access access() {
        return new Vendor.Access(
                library().toString(), lab.folder(), List.of(lab.folder().resolve("usr/bin")));
    }

    /** Writes one of the cards' files, such as "0/name". */
    public final void set(String file, Object... lines) {
        write(folder().resolve(file), lines);
    }

    public final void remove(String file) {
        lab.out("rm " + Text.shellQuoted(folder().resolve(file).toString()));
    }

    /** Writes a file below the root, such as "sys/class/accel/accel0/device/status". */
    public final void setSystem(String file, Object... lines) {
        write(lab.folder().resolve(file), lines);
    }

    /** Puts a device on the PCI bus. */
    public final void plug(String busId, String vendor, String pciClass) {
        setSystem("sys/bus/pci/devices/" + busId + "/vendor", vendor);
        setSystem("sys/bus/pci/devices/" + busId + "/class", pciClass);
    }

    /** Installs a vendor's command, as a shell script that runs in the lab's folder. */
    public final void command(String program, String script) {
        setSystem(
                "usr/bin/" + program,
                "#!/bin/sh",
                "cd " + Text.shellQuoted(lab.folder().toString()),
                script);
        lab.out("chmod +x usr/bin/" + program);
    }

    private Path folder() {
        return lab.home().resolve(name);
    }

    private static void write(Path file, Object... lines) {
        try {
            Files.createDirectories(file.getParent());
            Path draft = Files.write(
                    file.resolveSibling(".draft"),
                    Stream.of(lines).map(String::valueOf).toList());
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
