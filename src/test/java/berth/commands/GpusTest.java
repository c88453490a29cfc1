package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.StandInGpus;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class GpusTest {
    private static final String SITE = """
            version = 1
            name = "wide"

            [[nodes]]
            names = "n[001-400]"
            cpus = 8
            memory = "64G"
            gpus = 4
            gpu_type = "a100"
            shards_per_gpu = 4
            features = ["nvlink"]

            [[nodes]]
            names = "both"
            cpus = 8
            memory = "64G"
            gpus = { a100 = 1, t4 = 2 }

            [[gpu_types]]
            name = "a100"
            memory = "40G"

            [[partitions]]
            name = "wide"
            nodes = "n[001-400]"
            default = true

            [[partitions]]
            name = "odd"
            nodes = "both"
            """;

    @RegisterExtension
    final Lab lab = Lab.onBox();

    @BeforeEach
    void writeTheSite() {
        lab.write("wide.toml", SITE);
        lab.out("cp wide.toml $BERTH_ON");
    }

    @Test
    void onlyWhatAJobCouldGetNowIsFreeAndAlikeNodesShareALine() {
        assertThat(lab.out("""
                queue() { running $(sbatch --parsable -o /dev/null --wrap "$hold" "$@"); }
                queue -wn001 --gpus=3; queue -wn002 --gres=shard:1; queue -wn003 -c8
                berth device drain n004:0 >/dev/null
                scontrol update nodename=n[005-006] state=drain reason=fan
                scontrol create reservation=course nodes=n007 starttime=now duration=60 users=nobody >/dev/null
                berth gpus
                berth gpus --free -p wide | grep -c ^n
                """)).isEqualTo("""
                Simulated nodes and GPUs
                NODES       COUNT  PARTITIONS  GPUS EACH    FREE EACH  STATE      FEATURES        NOT FREE
                n[008-400]    393  wide        a100:4               4  idle       nvlink,vram40g  -
                n002            1  wide        a100:4               3  mixed      nvlink,vram40g  1 shared (3 shards free)
                n004            1  wide        a100:4               3  idle       nvlink,vram40g  1 drained
                n001            1  wide        a100:4               1  mixed      nvlink,vram40g  3 held
                n003            1  wide        a100:4               0  allocated  nvlink,vram40g  no CPU left
                n[005-006]      2  wide        a100:4               0  drained    nvlink,vram40g  node drained: fan
                n007            1  wide        a100:4               0  reserved   nvlink,vram40g  in reservation course
                both            1  odd         a100:1,t4:2          3  idle       vram40g         -

                MODEL   MEMORY  NODES  GPUS  FREE  HELD  UNAVAILABLE  MOST FREE ON A NODE  PARTITIONS
                a100   40.0 GB    401  1601  1580     4           17                    4  wide,odd
                t4           -      1     2     2     0            0                    2  odd
                4
                """);
    }

    @Test
    void filtersNarrowEachNodeToItsMatchingGpus() {
        JsonNode t4 = JsonMapper.shared().readTree(lab.out("berth gpus --type t4 --json"));
        assertThat(t4.path("simulated").asBoolean()).isTrue();
        assertThat(t4.path("nodes")
                        .valueStream()
                        .map(node -> node.path("name").asString() + " " + node.path("free_gpus")))
                .containsExactly("both 2");
        assertThat(t4.path("models").path(0).path("memory_bytes").isNull()).isTrue();
        assertThat(lab.out("berth gpus -p odd -C vram40g --summary | tail -n +3 | xargs"))
                .isEqualTo("a100 40.0 GB 1 1 1 0 0 1 odd\n");
    }

    @Test
    void aFilterThatMatchesNothingSaysWhatThereIs() {
        assertThat(lab.run("""
                berth gpus -p gpu; berth gpus -p wide -t t4; berth gpus -t t4 -C nvlink
                scontrol update nodename=both state=drain reason=fan; berth gpus -p odd --free
                """)).isEqualTo(new Lab.Result(0, "", """
                berth: error: no partition gpu has GPUs; those that do: wide, odd
                berth: error: no GPU in wide is of type t4; the types: a100
                berth: error: no t4 GPU meets the constraint nvlink; their features: none
                berth: no GPU is free now, of 3 simulated GPUs; leave out --free to see why
                """));
    }

    @Test
    void aGpuThatAnOutsiderComputesOnIsNotFree() {
        StandInGpus.install(lab, 2);
        assertThat(lab.out("""
                echo "$$ 9000" >$BERTH_HOME/gpus/0/processes
                await 'berth --on local gpus | grep "1 occupied"'
                berth --on local gpus --json | grep '"free_gpus"\\|"simulated"' | xargs
                """)).isEqualTo("simulated : false, free_gpus : 1,\n");
    }
}
