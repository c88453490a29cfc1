package berth.device.intel;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import berth.Lab;
import berth.device.StandInCards;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Intel's GPUs behind a library that is compiled against Level Zero's header. A missing file is an unsupported call.
 *
 * <p>A card has {@code name bus_id product tiles chip serial board module_size reset fault}, and the markers
 * {@code integrated npu frozen}. Beside the cards are {@code fault} and the marker {@code unprivileged}. These have a
 * line for each part, with the header's constants less "ZES_". Tile -1 is the whole card, and trailing zeros may go.
 *
 * <pre>
 * engines       TILE GROUP PERCENT START
 * power         TILE DOMAIN WATTS CAP START
 * memory        TILE LOCATION SIZE USED HEALTH READ WRITTEN MOST      (MiB, then bytes a second)
 * clocks        TILE DOMAIN MHZ THROTTLE
 * temperatures  TILE SENSOR CELSIUS
 * errors        TILE TYPE MEMORY CACHE COMPUTE RESETS PROGRAMMING DRIVER
 * ports         TILE STATUS PEER PEERS_LINE LANES RECEIVED SENT
 * pcie          WIDTH RECEIVED SENT
 * processes     PID MIB ENGINES
 * </pre>
 */
public final class StandIn extends StandInCards {
    public StandIn(Lab lab) {
        super(lab, "zes");
    }

    /** That many idle cards of the type Max 1100. */
    public void install(int count, String... compilerFlags) {
        boolean hasHeader = Files.exists(Path.of("/usr/include/level_zero/zes_api.h"));
        assumeTrue(
                hasHeader || System.getProperty("os.arch").equals("amd64"), "Debian 12 has zes_api.h only on x86-64");
        Lab.need(hasHeader, "zes_api.h");
        compile(compilerFlags);
        for (int card = 0; card < count; card++) {
            set(card + "/name", "Intel(R) Data Center GPU Max 1100");
            set(card + "/bus_id", busId(card));
            set(card + "/product", "0x0bda");
            set(card + "/chip", 0xc0de00 + card);
            set(card + "/engines", "-1 ENGINE_GROUP_ALL 0");
            set(card + "/power", "-1 POWER_DOMAIN_CARD 30 300");
            set(card + "/memory", "-1 MEM_LOC_DEVICE 49152 20 MEM_HEALTH_OK");
            set(card + "/temperatures", "-1 TEMP_SENSORS_GPU 25");
            set(card + "/processes");
            plug(busId(card), "0x8086", "0x038000");
        }
    }

    public static String busId(int card) {
        return "0000:%02x:00.0".formatted(0x20 + card);
    }

    public static String id(int card) {
        return "INTEL-00000000-0000-0000-0000-000000c0de%02x".formatted(card);
    }
}
