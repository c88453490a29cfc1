package berth.device;

import berth.device.nvidia.Nvidia;
import berth.json.Json;
import berth.os.Frame;
import berth.os.Libc;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** The probe process. Its argument is NVML's name or path; it writes an inventory to its standard output. */
public final class ProbeMain {
    private ProbeMain() {}

    public static void main(String[] arguments) throws IOException {
        // Libraries print, so the answer gets a descriptor that they do not know.
        try (OutputStream answer = new FileOutputStream("/proc/self/fd/1")) {
            Libc.redirectOutputTo("/dev/null");
            Vendor nvidia = new Nvidia(arguments[0]);
            answer.write(Frame.encode(List.of(new Frame("inventory", List.of(Json.write(nvidia.discover()))))));
        }
        Runtime.getRuntime().halt(0);
    }
}
