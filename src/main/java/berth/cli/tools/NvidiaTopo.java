package berth.cli.tools;

import static java.util.stream.Collectors.joining;

import berth.cli.device.Route;
import berth.model.Device;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "topo", description = "Show the routes between the GPUs, as the site file states them.")
final class NvidiaTopo implements Callable<Integer> {
    @Option(
            names = {"-m", "--matrix"},
            required = true,
            description = "With each GPU's CPUs and NUMA node.")
    boolean matrix;

    @Mixin
    Help help = new Help();

    private final CallingTask task;

    NvidiaTopo(CallingTask task) {
        this.task = task;
    }

    @Override
    public Integer call() {
        List<Gpu> gpus = task.devices(Device.Maker.NVIDIA);
        if (gpus.isEmpty()) {
            return task.fail(NvidiaSmi.NOT_FOUND, NvidiaSmi.NO_DEVICES);
        }
        task.sayThatAllIsSimulated();
        task.print(gpus.stream().map(gpu -> "\tGPU" + gpu.position()).collect(joining())
                + "\tCPU Affinity\tNUMA Affinity\tGPU NUMA ID\n"
                + gpus.stream().map(gpu -> row(gpu, gpus)).collect(joining())
                + "\nLegend:\n\n"
                + legend(gpus));
        return 0;
    }

    private static String row(Gpu gpu, List<Gpu> all) {
        String signs = all.stream().map(peer -> sign(route(gpu, peer))).collect(joining("\t"));
        return "GPU%d\t%s\t%s\t%s\t\tN/A\n".formatted(gpu.position(), signs, gpu.nearCpus(), gpu.numaNode());
    }

    private static String sign(Route route) {
        return switch (route.kind()) {
            case SELF -> " X ";
            case UNKNOWN -> CallingTask.ABSENT;
            default -> route.sign();
        };
    }

    private static String legend(List<Gpu> gpus) {
        return gpus.stream()
                .flatMap(gpu -> gpus.stream().map(peer -> route(gpu, peer).kind()))
                .filter(kind -> kind != Route.Kind.UNKNOWN)
                .distinct()
                .sorted()
                .map(kind -> "  %-4s = %s\n".formatted(kind.sign(), kind.meaning()))
                .collect(joining());
    }

    private static Route route(Gpu from, Gpu to) {
        return Route.between(new Route.End(from.card(), null), new Route.End(to.card(), null));
    }
}
