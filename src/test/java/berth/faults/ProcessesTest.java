package berth.faults;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What berth does with no cgroup of its own to hold a job's processes. */
class ProcessesTest {
    /** Makes $cage, a cgroup for 40 processes at most. The loop forks only once it has seen itself in there. */
    private static final String CAGE = """
            pids=$(sed -n 's/^[0-9]*:pids://p' /proc/self/cgroup)
            cage=/sys/fs/cgroup${pids:+/pids$pids}/$(basename "${HOME%/*}")
            mkdir $cage; echo 40 >$cage/pids.max
            trap 'echo 0 >$cage/pids.max; await "xargs -r kill -9 <$cage/cgroup.procs; rmdir $cage"' EXIT
            cat >forks <<END
            #!/bin/bash
            echo \\$PPID >shepherd.\\$SLURM_JOB_ID; trap '' TERM
            echo \\$\\$ >$cage/cgroup.procs && grep -qx \\$\\$ $cage/cgroup.procs || exit
            exec env -i nice -n 19 perl -MPOSIX -e 'while (1) { setsid if defined(\\$_ = fork) && !\\$_; waitpid -1, WNOHANG }'
            END
            is_full='(( $(cat $cage/pids.current) == 40 ))'
            """;

    @RegisterExtension
    final Lab lab = Lab.onBox();

    @Test
    void aJobThatForksWithoutEndIsEndedWithItsShepherdOrWithout() {
        lab.needRoot();
        Lab.need(
                lab.run("grep -qs pids /sys/fs/cgroup/cgroup.subtree_control || test -w /sys/fs/cgroup/pids")
                                .status()
                        == 0,
                "the pids controller");
        lab.needProgram("perl");
        assertThat(lab.out(CAGE + """
                sbatch -Q forks; await "$is_full"; scancel -s KILL 1; ended 1; wc -l <$cage/cgroup.procs
                sbatch -Q forks; await "$is_full"; kill -9 $(cat shepherd.2); ended 2; wc -l <$cage/cgroup.procs
                sacct -nXP -o State | cut -d' ' -f1
                """)).isEqualTo("0\n0\nCANCELLED\nNODE_FAIL\n");
    }

    /** In a namespace of its own the test can choose the next pid, and hands each of the job's to a stranger. */
    @Test
    void aStrangerWithAReusedPidIsNeitherSignalledNorWaitedFor() {
        lab.needRoot();
        lab.write("inside", """
                set -e; source ../lab.sh
                sbatch -Q --gpus=4 --wrap 'echo $$ $PPID >pids; exec sleep 600'; sbatch -Q --gpus=4 --wrap true
                await 'test -s pids'; old="$(service_pid) $(cat pids)"
                kill -9 $old
                for pid in $old; do
                  await "test ! -e /proc/$pid"
                  echo $((pid - 1)) >/proc/sys/kernel/ns_last_pid; setsid sleep 600 & test $! = $pid
                done
                scancel 1 || true; ended 2; state 2; berth service stop
                for pid in $old; do ps -o state= $pid; done
                """);
        assertThat(lab.out("unshare --pid --fork --mount-proc bash inside")).isEqualTo("COMPLETED\nstopped\nS\nS\nS\n");
    }

    @Test
    void whileNoShepherdCanBeStartedJobsWaitInsteadOfFailing() {
        lab.needRoot();
        lab.write("inside", """
                set -e; source ../lab.sh; shepherd=$(dirname $(type -P berth))/../libexec/berth-shepherd
                sbatch -QW --wrap true; touch inert; mount --bind inert $shepherd
                sbatch -Q --gpus=4 -a 1-3 --wrap 'echo ran >>ran'; await 'sinfo -hR -o %E | grep "cannot start its shepherd"'
                umount $shepherd; ended 2; cat ran; sacct -nXP -o State | uniq
                """);
        assertThat(lab.out("unshare --mount bash inside")).isEqualTo("ran\nran\nran\nCOMPLETED\n");
    }

    @Test
    void aShepherdThatDoesNotListenHoldsUpNoOtherJob() {
        assertThat(lab.out("""
                sbatch -Q --wrap 'echo $PPID >shepherd; sleep 600'; await 'test -s shepherd'; kill -STOP $(cat shepherd)
                scancel -b -s CONT $(yes 1 | head -1000); scancel 1; job --wrap 'echo next'
                kill -CONT $(cat shepherd); ended 1; state 1 | cut -d' ' -f1
                """)).isEqualTo("next\nCANCELLED\n");
    }

    /** The test holds the lock that starters take turns by, so it can kill the first while that waits. */
    @Test
    void aServiceStaysOutsideAJobEvenIfItsFirstStartIsKilled() {
        assertThat(lab.out("""
                sbatch -Q --wrap "$hold; squeue; touch answered; sleep 600"; await 'test -s pid.1'
                crash; exec 9<$BERTH_HOME/start.lock; flock 9; touch go
                starter() { grep -lsa "^BERTH_HOME=$BERTH_HOME" -z $(pgrep -x start-service | sed 's|.*|/proc/&/environ|') /dev/null | cut -d/ -f3; }
                await 'test -n "$(starter)"'; kill -9 $(starter); exec 9<&-
                await 'test -e answered'; service=$(service_pid); cancel 1; test $service = $(service_pid); echo outlived
                """)).isEqualTo("outlived\n");
    }

    @Test
    void aServiceThatTheJobOfAKilledShepherdStartsIsNotTakenForPartOfIt() {
        assertThat(lab.out("""
                sbatch -Q --wrap "echo \\$PPID >shepherd; $hold; squeue; sleep 600"; await 'test -s pid.1'
                crash; kill -9 $(cat shepherd); touch go; await "gone $(cat pid.1)"
                berth service status >/dev/null; ended 1; state 1; job --wrap 'echo next'
                """)).isEqualTo("NODE_FAIL\nnext\n");
    }
}
