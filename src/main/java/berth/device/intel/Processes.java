package berth.device.intel;

import berth.device.Library;
import berth.device.Library.Buffer;
import berth.device.Reading.Client;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;

/** The processes that Sysman sees on a card. */
final class Processes {
    private static final int TYPE = 0x16;
    private static final int SIZE = 48;
    private static final int USUAL_ROOM = 64;
    private static final int MOST = 1 << 16;
    private static final int TOO_LITTLE_ROOM = 0x78000008;

    /** With their bits of {@code zes_engine_type_flags_t}. */
    private static final List<Map.Entry<String, Integer>> ENGINES = List.of(
            Map.entry("compute", 0x2), Map.entry("graphics", 0x24), Map.entry("media", 0x8), Map.entry("copy", 0x10));

    private Processes() {}

    /** Each call searches /proc, so this does not ask for the count first. Empty if they cannot be listed. */
    static Optional<List<Client>> on(Library library, long device) {
        for (int room = USUAL_ROOM; room <= MOST; room *= 4) {
            Buffer count = library.buffer(Integer.BYTES).putInt(0, room);
            Buffer entries = library.buffer(room * SIZE);
            for (long i = 0; i < room; i++) {
                entries.putInt(i * SIZE, TYPE);
            }
            int status = library.call("zesDeviceProcessesGetState", device, count.address(), entries.address());
            if (status == 0 && count.u32(0) < room) {
                return Optional.of(clients(entries, count.i32(0)));
            }
            if (status != 0 && status != TOO_LITTLE_ROOM) {
                break;
            }
        }
        return Optional.empty();
    }

    private static List<Client> clients(Buffer entries, int count) {

        return LongStream.range(0, count)
                .map(i -> i * SIZE)
                .mapToObj(at -> new Client(entries.u32(at + 16), entries.i64(at + 24), engines(entries.i32(at + 40))))
                .toList();
    }

    private static List<String> engines(int bits) {
        return ENGINES.stream()
                .filter(engine -> (bits & engine.getValue()) != 0)
                .map(Map.Entry::getKey)
                .toList();
    }
}
