package berth.cli.tools;

import static java.util.stream.Collectors.joining;

import berth.model.Device;
import berth.view.text.Widths;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "topo", description = "Show where the cards are, as the site file states it.")
final class HlTopo implements Callable<Integer> {
    private static final int MODULE_WIDTH = 8;
    private static final int WIDTH = 16;

    @Option(names = "-c", description = "Each card's CPUs.")
    boolean cpus;

    @Option(names = "-N", description = "Each card's NUMA node.")
    boolean numaNode;

    @Mixin
    Help help = new Help();

    private final CallingTask task;

    HlTopo(CallingTask task) {
        this.task = task;
    }

    @Override
    public Integer call() {
        if (!cpus && !numaNode) {
            throw new Misuse("topo needs -c for the cards' CPUs, -N for their NUMA nodes, or both");
        }
        List<Gpu> cards = task.devices(Device.Maker.GAUDI);
        if (cards.isEmpty()) {
            return task.fail(1, HlSmi.NO_DEVICES);
        }
        task.sayThatAllIsSimulated();
        task.print(line("modID", "CPU Affinity", "NUMA Affinity")
                + line("-----", "------------", "-------------")
                + cards.stream()
                        .map(card -> line(Integer.toString(card.number()), card.nearCpus(), card.numaNode()))
                        .collect(joining()));
        return 0;
    }

    private String line(String module, String nearCpus, String home) {
        String line = Widths.alignLeft(module, MODULE_WIDTH)
                + (cpus ? Widths.alignLeft(nearCpus + " ", WIDTH) : "")
                + (numaNode ? home : "");
        return line.stripTrailing() + "\n";
    }
}
