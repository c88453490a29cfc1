package berth.cli.pin;

import berth.model.Caller;
import berth.model.Problem;
import berth.os.Disk;
import berth.os.Frame;
import berth.pin.Pinning;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;

/** What the relay is to do to itself before it becomes the program. Its pin.c reads them. */
record RelayOrders(Pinning pinning, Caller caller, MemoryPolicy memory) {
    private static final String FILE = "BERTH_PIN_ORDERS";
    private static final int MPOL_PREFERRED = 1;
    private static final int MPOL_BIND = 2;

    void send(List<String> command) {
        Pinning.Place place = pinning.own();
        var variables = new LinkedHashMap<>(place.masks());
        if (caller.variable(Pinning.THREADS).isEmpty()) {
            variables.put(Pinning.THREADS, Integer.toString(place.threads()));
        }
        boolean real = !pinning.view().simulated();
        // Containers often forbid memory policies, which is worth one remark, and none where all memory is equally
        // near.
        boolean refusalMatters = pinning.rank().local() == 0
                && pinning.view().topology().domains().size() > 1;
        List<Frame> frames = List.of(
                Frame.ofAll("arguments", command),
                Frame.ofVariables(variables),
                Frame.ofAll("cpus", real ? place.seat().cpus() : List.of()),
                Frame.ofAll("domains", real ? memory.domains(place.seat()) : List.of()),
                Frame.of("policy", memory == MemoryPolicy.PREFER ? MPOL_PREFERRED : MPOL_BIND, refusalMatters ? 1 : 0));
        String file = caller.variable(FILE).orElseThrow(() -> new Problem("only the program berth can pin a rank"));
        try (var out = new FileOutputStream(file)) {
            out.write(Frame.encode(frames));
        } catch (IOException failure) {
            throw new Problem("cannot hand over the plan: " + Disk.reason(failure));
        }
    }
}
