package berth.cluster.sampling;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SampledOverSshTest {
    @RegisterExtension
    final Lab lab = Lab.overSsh().sharing();

    @Test
    void theClustersBerthSamplesAndItsAbsenceIsSaidOnce() {
        assertThat(lab.out("""
                id=$(berth run --detach --wrap "$hold" 2>said); grep -c sampled said || true
                at_login 'PATH=/usr/bin:/bin'
                berth run --detach --hold -- true 2>&1 | grep sampled
                mkdir -p $FAR/berth/{bin,lib}; touch $FAR/berth/lib/berth.jar; cp /bin/true $FAR/berth/bin/berth
                berth run --detach --hold -- true 2>&1 | grep -o 'berth, in .*/far/berth, is too old; replace' | wc -l
                await "ls $FAR/.local/state/berth/samples/$id.0.*"
                berth report $id | grep -c "all the job's processes"
                """)).isEqualTo("""
                0
                berth: warning: the job's GPUs will not be sampled: the cluster has no berth; unpack it there as ~/berth, or set BERTH_SAMPLE=off
                1
                1
                """);
    }
}
