package berth.faults;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.SharedLab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The state folder fills up, turns read-only or is deleted. Each disk is a small tmpfs in a mount namespace of the test's. */
class DiskTest {
    @RegisterExtension
    final Lab lab = Lab.onBox();

    @Test
    void aJobThatFloodsTheStateDiskCanBeCancelledAndNoOtherIsLost() {
        Lab.Result result = onTmpfs("size=12m", """
                sbatch -Q --gpus=4 -o $BERTH_HOME/flood --wrap 'until [ -e now ]; do sleep 0.05; done; while :; do yes; touch full; sleep 0.05; done'
                sbatch -Q --gpus=4 -a 1-3 --no-requeue --wrap 'echo ran >>ran'
                touch now; await 'test -e full'
                sbatch --wrap true || echo refused
                cancel 1; sinfo -hR -o %E; squeue -hr -o %T
                rm $BERTH_HOME/flood; await '(( $(wc -l <ran) == 3 ))'
                ended 2; sacct -nXP -o State | cut -d' ' -f1; sinfo -h -o %T
                """);
        assertThat(result.out()).matches("""
                refused
                cannot write in \\S+: No space left on device \\(resumes by itself\\)
                (PENDING
                ){3}CANCELLED
                (COMPLETED
                ){3}idle
                """);
        assertThat(result.err()).contains("No space left on device", "free some space");
    }

    /** As with a quota, the disk seems to have room, so only a launch that fails can show the fault. */
    @Test
    void aJobThatCannotBeLaunchedForWantOfInodesIsRequeued() {
        assertThat(onTmpfs("size=12m,nr_inodes=60", """
                sbatch -QH --wrap 'echo ran $SLURM_RESTART_COUNT >>ran'
                touch $BERTH_HOME/filler{1..60} 2>/dev/null || true
                scontrol release 1; await '[[ $(sinfo -hR) ]]'; state 1
                rm $BERTH_HOME/filler*; ended 1; cat ran; state 1
                """).out()).isEqualTo("PENDING\nran 1\nCOMPLETED\n");
    }

    @Test
    void aReadOnlyStateFolderIsNamedAndLosesNothing() {
        Lab.Result result = onTmpfs("size=12m", """
                sbatch -Q --gpus=4 --wrap "$hold; exit 7"; sbatch -Q --gpus=4 --wrap true; await 'test -s pid.1'
                spool=$(echo $BERTH_HOME/*/*/spool); mount --bind -o ro $spool $spool
                sbatch --wrap true || sinfo -h -o %T; umount $spool
                crash; mount --bind -o ro $BERTH_HOME $BERTH_HOME
                sbatch --gpus=4 --wrap true || echo refused
                touch go; await "gone $(cat pid.1)"
                umount $BERTH_HOME; ended 1,2; sacct -nXP -o State,ExitCode
                """);
        assertThat(result.out()).isEqualTo("draining\nrefused\nFAILED|7:0\nCOMPLETED|0:0\n");
        assertThat(result.err())
                .contains("Read-only file system", "make it writable")
                .doesNotContain("BERTH_HOME");
    }

    @Test
    void theJobsOfADeletedStateFolderKeepTheirGpusAndTheirIds() {
        assertThat(lab.out("""
                sbatch -Q --gpus=2 --wrap "$hold"; sbatch -Q --gpus=1 --wrap 'echo $$ >pid.2; sleep 600'
                await 'test -s pid.1 -a -s pid.2'; service=$(service_pid)
                rm -r $BERTH_HOME/*; await "gone $service"
                job --gpus=1 --wrap 'echo $SLURM_JOB_ID has $SLURM_JOB_GPUS'
                sbatch -Q --gpus=4 --wrap 'test -e go && ! kill -0 $(cat pid.2)'
                crash; waiting 4 ''; berth device list --json | grep -o 'kill [0-9]*' | uniq | tail -1 >advice
                berth doctor >found || grep -c '^problem  *queue  *job [12] still runs' found
                touch go; $(cat advice); ended 4; state 4
                """)).isEqualTo("3 has 3\n2\nCOMPLETED\n");
    }

    @Test
    void onASharedServerTheyKeepRealGpusAndTheirCgroupsGoWithThem() {
        try (var server = new SharedLab()) {
            assertThat(server.open().withGpus(1).start("").out("""
                    as ada sbatch -Q --gpus=1 --mem=64M --wrap "cat /proc/self/cgroup >cgroup; $hold"
                    await 'test -s ../homes/ada/pid.1'; service=$(service_pid)
                    cgroups() { find /sys/fs/cgroup -name "$(grep -om1 'berth-[^/]*-job-[^/]*' ../homes/ada/cgroup)" 2>/dev/null || true; }
                    rm -r $BERTH_SHARED_ROOT/var/lib/berth/{local,spool}; await "gone $service"; serve
                    as bob sbatch -Q --gpus=1 --mem=64M --wrap "test ! -e /proc/$(cat ../homes/ada/pid.1)"
                    berth device list | grep -q 'job 1 still runs'; squeue -h -o %T; test -n "$(cgroups)"
                    touch ../homes/ada/go; ended 2; sacct -anXP -o JobID,State; await 'scontrol reconfigure; [[ -z $(cgroups) ]]'
                    """)).isEqualTo("PENDING\n2|COMPLETED\n");
        }
    }

    @Test
    void aJobWhoseRecordIsDeletedKeepsItsGpusAndDoesNotRunAgain() {
        assertThat(lab.out("""
                sbatch -Q --gpus=2 --wrap 'echo $$ >>pid.1; sleep 600'; sbatch -Q --gpus=2 --wrap "echo >>runs; $hold"
                sbatch -Q --gpus=4 --wrap true; await 'test -s pid.1 -a -s pid.2'; shepherd=$(ps -o ppid= $(cat pid.2))
                crash; rm -r $BERTH_HOME/*/*/spool; touch go; await "gone $((shepherd))"
                ended 2; squeue -h -S i -o %T
                scancel 1; ended 3; gone $(cat pid.1); cat runs pid.1 | wc -l; sacct -nXP -o State | cut -d' ' -f1
                """)).isEqualTo("RUNNING\nPENDING\n2\nCANCELLED\nNODE_FAIL\nCOMPLETED\n");
    }

    private Lab.Result onTmpfs(String options, String lines) {
        lab.needRoot();
        lab.write(
                "inside",
                "set -e; source ../lab.sh; mount -t tmpfs -o %s tmpfs $BERTH_HOME\n%s".formatted(options, lines));
        Lab.Result result = lab.run("unshare --mount bash inside");
        assertThat(result.status()).as(result.toString()).isZero();
        return result;
    }
}
