package berth.device.gaudi;

import berth.Lab;
import berth.device.StandInCards;
import java.util.List;

/**
 * Gaudi cards behind a stand-in for HLML. A card has one file for each value, as hlml.c names them: memory is in MiB,
 * power in watts, and {@code ports_up} is a mask. A missing file is an unsupported call.
 */
public final class StandIn extends StandInCards {
    public StandIn(Lab lab) {
        super(lab, "hlml");
    }

    /** Idle cards of Gaudi 2 that have these module ids, in the order of their indices. */
    public void install(List<Integer> modules, String... compilerFlags) {
        compile(compilerFlags);
        for (int card = 0; card < modules.size(); card++) {
            set(card + "/name", "HL-225");
            set(card + "/uuid", uuid(card));
            set(card + "/bus_id", busId(card));
            set(card + "/module", modules.get(card));
            set(card + "/memory_total", 98304);
            set(card + "/memory_used", 768);
            set(card + "/utilisation", 0);
            set(card + "/power", 80);
            set(card + "/power_default", 600);
            set(card + "/temperature", 27);
            plug(card);
        }
    }

    /** Shows a card as its driver would. */
    public void plug(int card) {
        plug(busId(card), "0x1da3", "0x120000");
        setKernels(card, "pci_addr", busId(card));
        setKernels(card, "status", "Operational");
    }

    public void setKernels(int card, String file, Object value) {
        setSystem("sys/class/accel/accel" + card + "/device/" + file, value);
    }

    public static String busId(int card) {
        return "0000:%02x:00.0".formatted(0x40 + card);
    }

    public static String uuid(int card) {
        return "01P0-HL2080A0-15-TEST00-00-00-%02d".formatted(card);
    }
}
