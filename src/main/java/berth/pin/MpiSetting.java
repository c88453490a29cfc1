package berth.pin;

import berth.model.Device;
import java.util.ArrayList;
import java.util.List;

/** A variable that an MPI or its launcher reads, and that {@code berth pin} leaves to the job's script. */
public record MpiSetting(String name, String value, String reason) {
    /** Those that matter with these cells. */
    static List<MpiSetting> of(List<Cell> cells) {
        var settings = new ArrayList<MpiSetting>();
        if (cells.stream().anyMatch(cell -> cell.device().maker() == Device.Maker.INTEL)) {
            settings.add(new MpiSetting("I_MPI_OFFLOAD", "1", "lets Intel MPI send from the GPUs' memory"));
            settings.add(new MpiSetting("FI_PROVIDER", "psm3", "lets Intel MPI do so between nodes"));
        }
        settings.add(new MpiSetting("I_MPI_PIN", "off", "keeps Intel MPI from choosing the cores first"));
        settings.add(new MpiSetting(
                "OMPI_MCA_hwloc_base_binding_policy", "none", "keeps Open MPI from choosing the cores first"));
        return settings;
    }
}
