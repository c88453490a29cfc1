package berth.slurm.binding;

import static org.assertj.core.api.Assertions.assertThat;

import berth.model.Binding;
import berth.model.CpuOrder;
import berth.model.Memory;
import berth.model.Node;
import berth.model.Share;
import berth.site.SiteFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class NodeBindingTest {
    private static final Node NODE = SiteFile.read(
                    Path.of("src/test/resources/berth/schedule/threads.toml").toAbsolutePath())
            .nodes()
            .getFirst();
    private static final List<String> GPUS =
            List.of("none", "closest", "tile", "single:1", "single:2", "per_task:2", "map_gpu:3,0", "mask_gpu:0,9");
    private static final List<String> UNITS = List.of("", "threads", "cores", "sockets", "ldoms");
    private static final List<String> OTHERS =
            List.of("none", "rank", "rank_ldom", "map_cpu:3,9", "mask_cpu:0", "map_ldom:1", "mask_ldom:6");

    @Property(seed = "1", tries = 2000)
    void everyTaskGetsSomethingAndNothingOutsideItsStep(@ForAll long seed) {
        var random = new Random(seed);
        Share share = share(random, 1 + random.nextInt(20));
        var binding = new Binding(
                any(random, GPUS),
                any(random, random.nextBoolean() ? UNITS : OTHERS),
                any(random, List.of("", "local", "prefer,local", "rank", "mask_mem:0,3")),
                random.nextInt(4),
                any(random, List.of(Binding.Threads.values())),
                order(random));

        assertThat(NodeBinding.of(binding, NODE, share).tasks())
                .hasSize(share.tasks())
                .allSatisfy(task -> {
                    assertThat(task.cpus()).isNotEmpty().doesNotHaveDuplicates().isSubsetOf(share.cpus());
                    assertThat(share.devices()).containsAll(task.devices());
                    assertThat(task.devices().isEmpty())
                            .isEqualTo(share.devices().isEmpty());
                    assertThat(task.memory().ids()).isSubsetOf(0, 1);
                });
    }

    @Property(seed = "1", tries = 2000)
    void tasksThatFitHaveTheirOwnThreads(@ForAll long seed) {
        var random = new Random(seed);
        int tasks = 1 + random.nextInt(4);
        Share share = share(random, tasks);
        Assume.that(tasks <= share.cpus().size());
        int each = 1 + random.nextInt(share.cpus().size() / tasks);
        var binding = new Binding(any(random, GPUS), "threads", "", each, Binding.Threads.UNSAID, order(random));

        assertThat(NodeBinding.of(binding, NODE, share).tasks())
                .allMatch(task -> task.cpus().size() == each)
                .flatMap(TaskBinding::cpus)
                .doesNotHaveDuplicates();
    }

    @Test
    void aTaskWithinOneDomainPrefersItsMemory() {
        var share = new Share("n0", 2, IntStream.range(0, 16).boxed().toList(), Memory.NONE, List.of(), 0);
        var binding = new Binding("none", "sockets", "", 0, Binding.Threads.UNSAID, null);

        assertThat(NodeBinding.of(binding, NODE, share).tasks())
                .map(TaskBinding::memory)
                .containsExactly(
                        new TaskBinding.Domains(List.of(0), false, false),
                        new TaskBinding.Domains(List.of(1), false, false));
    }

    private static Share share(Random random, int tasks) {
        int sure = random.nextInt(16);
        return new Share(
                NODE.name(),
                tasks,
                IntStream.range(0, 16)
                        .filter(cpu -> cpu == sure || random.nextInt(3) > 0)
                        .boxed()
                        .toList(),
                Memory.NONE,
                NODE.devices().stream().filter(_ -> random.nextBoolean()).toList(),
                0);
    }

    private static CpuOrder order(Random random) {
        List<CpuOrder.Turn> turns = List.of(CpuOrder.Turn.values());
        return random.nextBoolean()
                ? null
                : new CpuOrder(any(random, turns), random.nextBoolean() ? null : any(random, turns));
    }

    private static <T> T any(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
