package berth.cli.tools;

import berth.device.Card;
import berth.model.CpuLists;
import berth.model.Device;
import berth.model.Memory;
import berth.model.Text;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/**
 * A simulated device as its task sees it. It has no readings. Its address and UUID are made from what it is, so that a
 * script can tell two devices apart by them.
 *
 * @param position among the task's devices, which is how a tool counts where cgroups hide the others
 */
record Gpu(int position, Card card) {
    /**
     * Each name is a position, an address or a UUID. berth's masks count the node's devices, so numbers that are not
     * all positions are read that way, and {@code -i $CUDA_VISIBLE_DEVICES} works as it does on a cluster.
     */
    static Optional<List<Gpu>> named(List<String> names, List<Gpu> all) {
        return named(names, all, Gpu::position).or(() -> named(names, all, Gpu::number));
    }

    /** Empty unless every name is some device's. With no name, all are meant. */
    static Optional<List<Gpu>> named(List<String> names, List<Gpu> all, ToIntFunction<Gpu> numbering) {
        List<Gpu> found = names.stream()
                .flatMap(name -> all.stream().filter(gpu -> gpu.isCalled(name, numbering.applyAsInt(gpu))))
                .toList();
        return found.size() < names.size()
                ? Optional.empty()
                : Optional.of(names.isEmpty() ? all : found.stream().distinct().toList());
    }

    Device device() {
        return card.device();
    }

    /** Among its node's devices. */
    int number() {
        return device().number();
    }

    String model() {
        return Text.printable(card.model());
    }

    String busId() {
        return "0000:%02x:00.0".formatted(0x10 + device().index());
    }

    /** NVIDIA's tools give the domain eight digits. */
    String longBusId() {
        return "0000" + busId().toUpperCase(Locale.ROOT);
    }

    String uuid() {
        return UUID.nameUUIDFromBytes(Text.encode(card.id())).toString();
    }

    String nearCpus() {
        List<Integer> cpus = card.locality().cpus();
        return cpus.isEmpty() ? CallingTask.ABSENT : CpuLists.format(cpus);
    }

    String numaNode() {
        return Objects.toString(card.locality().numaNode(), CallingTask.ABSENT);
    }

    Optional<Long> mebibytes() {
        return Optional.ofNullable(device().memory()).map(Memory::mebibytes);
    }

    private boolean isCalled(String name, int ordinal) {
        return Stream.of(Integer.toString(ordinal), busId(), longBusId(), "GPU-" + uuid())
                .anyMatch(name::equalsIgnoreCase);
    }
}
