package berth.schedule;

import berth.model.Demand;
import berth.model.Memory;
import berth.model.Reason;
import berth.model.Text;
import berth.schedule.place.Vacancy;
import java.util.ArrayList;
import java.util.List;

/** Says what a job lacks. */
final class Shortages {
    private Shortages() {}

    /** It names nothing when there is enough in all, but not together on the right nodes. */
    static Reason of(Demand demand, List<Vacancy> nodes) {
        String type = demand.resources().gpuType();
        long gpus = nodes.stream()
                .mapToLong(node -> node.devices().stream()
                        .filter(device -> demand.accepts(node.node(), device))
                        .count())
                .sum();
        long cpus = nodes.stream().mapToLong(Vacancy::cpuCount).sum();
        Memory memory = nodes.stream().map(Vacancy::memory).reduce(Memory.NONE, Memory::plus);
        var lacks = new ArrayList<Reason.Lack>();
        if (demand.leastGpus() > gpus) {
            lacks.add(new Reason.Lack(
                    Text.count(demand.leastGpus(), type == null ? "GPU" : type + " GPU"), Long.toString(gpus)));
        }
        if (demand.leastCpus() > cpus) {
            lacks.add(new Reason.Lack(Text.count(demand.leastCpus(), "CPU"), Long.toString(cpus)));
        }
        if (demand.leastMemory().exceeds(memory)) {
            lacks.add(new Reason.Lack(demand.leastMemory() + " of memory", memory.toString()));
        }
        return new Reason.Shortage(lacks);
    }
}
