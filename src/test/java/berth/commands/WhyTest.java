package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.StandInGpus;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class WhyTest {
    private static final String SITE = """
            version = 1
            name = "lab"
            priority = "submission"
            kill_wait_seconds = 1

            [[nodes]]
            names = "small"
            cpus = 8
            memory = "32G"
            gpus = 2
            gpu_type = "v100"
            features = ["old"]

            [[nodes]]
            names = "large"
            cpus = 8
            memory = "32G"
            gpus = 2
            gpu_type = "a100"

            [[gpu_types]]
            name = "v100"
            memory = "16G"

            [[gpu_types]]
            name = "a100"
            memory = "80G"

            [[partitions]]
            name = "one"
            nodes = "small"
            default = true
            preemption = "cancel"

            [[partitions]]
            name = "both"
            nodes = "small,large"
            max_time = "10:00:00"

            [[partitions]]
            name = "urgent"
            nodes = "small"
            tier = 2
            qos = ["few"]

            [[qos]]
            name = "few"
            per_user = { jobs = 1 }
            """;

    /** {@code queue} sets $id; {@code why} hides the times, which differ from run to run. */
    private static final String FUNCTIONS = """
            export BERTH_ON=$PWD/lab.toml
            queue() { id=$(sbatch --parsable -o /dev/null --wrap 'exec sleep 600' "$@"); }
            why() { berth why "$@" | sed -E 's/[0-9-]{10}T[0-9:]{8}( \\(in [0-9dhms]+\\))?/TIME/g; s/after [0-9m]+s/after SOME/; s/ +$//'; }
            clear() { scancel -u "$(id -un)"; await '[[ -z $(squeue -h) ]]'; }
            """;

    @RegisterExtension
    final Lab lab = Lab.onBox();

    @BeforeEach
    void writeTheSite() {
        lab.write("lab.toml", SITE);
    }

    @Test
    void aWaitingJobIsToldWhoHoldsWhatAndWhatWouldStartIt() {
        assertThat(out("""
                queue --gres=gpu:1 -t 122; queue --gres=gpu:2 -t 60; queue -J train --gres=gpu:1 -t 11:00:00
                why | sed -E "s/ $(id -un) / USER /; s/([^ ]) +/\\1 /g"
                """)).isEqualTo("""
                job 3 (train) is waiting: job 2 is ahead of it in the queue
                  job 2 of USER waits for 2 GPUs and 1 CPU, and a job goes first only if it does not delay that
                  JOB USER HOLDS ON (SIMULATED) UNTIL
                  1 USER 1 GPU, 1 CPU, 1G small TIME
                estimated start: TIME on simulated small (v100), if jobs use all their time
                with --time=2:00:00 it starts now on simulated small (v100)
                  scontrol update JobId=3 TimeLimit=2:00:00
                """);
    }

    @Test
    void eachCommandThatItOffersStartsTheJob() {
        record Scene(String setUp, String options, String field) {}
        for (Scene scene : List.of(
                new Scene(
                        "queue --gres=gpu:1 -t 122; queue --gres=gpu:2 -t 60",
                        "--gres=gpu:1 -t 11:00:00",
                        "TimeLimit=2:00:00"),
                new Scene("queue --gres=gpu:1", "--gres=gpu:2", "Gres=gpu:1"),
                new Scene("queue -c3", "-c7", "CPUsPerTask=5"),
                new Scene("queue --mem=20G", "--mem=16G", "MinMemoryNode=12288"),
                new Scene("queue -pboth -c8", "-pboth -N2", "NumNodes=1"),
                new Scene("queue --gres=gpu:2", "--gres=gpu:1 -t 60", "Partition=both"),
                new Scene("queue --gres=gpu:2", "-pboth --gres=gpu:v100:1", "Gres=gpu:a100:1"),
                new Scene("queue --gres=gpu:2", "-pboth --gres=gpu:1 -Cold", "Features="),
                new Scene("queue -qfew", "-qfew", "QOS=normal"),
                new Scene(":", "--hold --begin=now+1hour", "StartTime=now; scontrol release"))) {
            out(scene.setUp + "; queue " + scene.options);
            JsonNode group = json("berth why --json").path("groups").path(0);
            List<JsonNode> changes = group.path("waiting")
                    .path("changes")
                    .valueStream()
                    .filter(change -> change.path("command").asString("").contains(scene.field))
                    .toList();
            assertThat(changes).as("%s in %s", scene, group).hasSize(1);
            assertThat(changes.getFirst().path("start").path("wait_seconds").asLong(-1))
                    .isZero();
            out(changes.getFirst().path("command").asString() + "; running "
                    + group.path("jobs").asString() + "; clear");
        }
    }

    @Test
    void aChangeThatScontrolCannotMakeStartsTheJobWhenItIsSubmittedAgain() {
        assertThat(out("""
                queue --gpus=1; queue --gpus=2 -t 11:00:00
                why | grep -A1 '^with --gpus'
                scancel 2; queue --gpus=1 -t 11:00:00; running $id; why
                """)).isEqualTo("""
                with --gpus=1 it starts now on simulated small (v100)
                  scontrol cannot change that: `scancel 2`, and submit it again
                job 3 (wrap) is running on simulated small, after SOME; `berth report 3` shows what it uses
                """);
    }

    @Test
    void whatKeepsAJobFromItsNodesIsNamed() {
        assertThat(out("""
                job --wrap false; queue -d afterok:1; why
                scontrol update nodename=large state=drain reason=fan
                queue -pboth -wlarge -t 60; why | head -2
                scontrol create reservation=course nodes=small starttime=now+30minutes duration=60 users=nobody >/dev/null
                queue -t 60; why | head -2
                scontrol delete reservation=course; clear
                berth device drain small:1 --reason 'loose cable' >/dev/null
                queue --gres=gpu:2; why | head -2
                """)).isEqualTo("""
                job 2 (wrap) is waiting: its dependency can no longer be met, so it will never start; `scancel 2` ends it
                  it needs job 1 to complete, and that ended as FAILED; `berth why 1` says why
                estimated start: unknown
                without --dependency it starts now on simulated small
                  it would lack whatever it needs from those jobs
                  scontrol update JobId=2 Dependency=
                job 3 (wrap) is waiting: it needs nodes that are drained or down (large); `sinfo -R` says why
                  large is drained (fan)
                job 4 (wrap) is waiting: it would run into the reservation course
                  the reservation course has small from TIME to TIME
                job 5 (wrap) is waiting: it needs GPUs that are out of service (GPU 1 on small: loose cable); `berth device` shows them
                  GPU 1 on small is drained since TIME: loose cable
                """);
    }

    @Test
    void anEndedJobIsToldItsCause() {
        assertThat(out("""
                end() { sbatch -QW "$@" || :; why | sed -E 's/^job [0-9]+ .wrap. //; s/ after SOME on simulated small//'; echo; }
                end --wrap 'no-such-program 2>/dev/null'
                end --wrap 'kill -SEGV $$'
                end --wrap 'srun false; echo done'
                end --gres=gpu:v100:1 --wrap 'printf "\\033[2Jtorch.OutOfMemoryError: CUDA out of memory.\\a\\n" >&2; exit 1'
                rm slurm-4.out; why 4 | tail -1
                queue; running $id; queue -purgent -qfew -c8; running $id; why 5 | head -2
                cancel 6; why 6 | head -1
                queue --no-requeue; running $id; scontrol update nodename=small state=down reason=fire; ended $id; why | head -2
                """)).isEqualTo("""
                FAILED: it ended with exit code 127, which a shell gives for a command or a library that it cannot find
                  check its spelling and the job's PATH; `berth modules NAME` finds a module that has it
                its error output, slurm-1.out, is empty

                FAILED: it was killed by signal 11 (SIGSEGV)
                  the program touched memory that is not its own: a bug, mismatched libraries, or a full stack
                its error output, slurm-2.out, is empty

                COMPLETED: a step failed, though the job ended with exit code 0
                  step 3.0 (false): it ended with exit code 1
                  a job takes the exit code of its script's last command; `set -e` stops a script at its first failure
                its error output, slurm-3.out, ends:
                  | srun: error: small: task 0: Exited with exit code 1
                  | done

                FAILED: it ran out of GPU memory
                  its output says: torch.OutOfMemoryError: CUDA out of memory.\\x07
                  its GPU has 16.0 GB; it gets a larger one with --constraint=vram80g --gres=gpu:1 --partition=both
                  --mem and --mem-per-gpu ask for the node's memory, and not the card's
                also: it ended with exit code 1
                its error output, slurm-4.out, ends:
                  | torch.OutOfMemoryError: CUDA out of memory.\\x07

                its error output, slurm-4.out, is gone, or is not a file that you can read
                job 5 (wrap) PREEMPTED after SOME on simulated small: a job of a higher tier needed its nodes in partition one
                  that partition cancels such jobs, and does not requeue them
                job 6 (wrap) CANCELLED after SOME on simulated small: it was cancelled, as by scancel or Ctrl-C
                job 7 (wrap) NODE_FAIL after SOME on simulated small: its node failed, or was taken down
                  small is down since TIME: fire
                """);
    }

    @Test
    void memoryPastTheGrantIsReportedAndNotBlamed() {
        String ending = out("""
                sbatch -QW --mem=10M --wrap 'dd if=/dev/zero of=/dev/null bs=64M count=1; kill -KILL $$' || :
                why
                """);
        assertThat(ending)
                .containsSubsequence(
                        "it was killed by signal 9 (SIGKILL)",
                        "also: it used more memory than it was granted",
                        "was not held to that");
    }

    @Test
    void memoryPastTheGrantIsReportedOfJobsAndTasksThatCompleted() {
        out("""
                hog='dd if=/dev/zero of=/dev/null bs=64M count=1 status=none'
                sbatch -QW --mem=30M --wrap "$hog"
                sbatch -QW --mem=30M --array=0-1 --wrap "[ \\$SLURM_ARRAY_TASK_ID = 0 ] || $hog"
                """);
        assertThat(out("why 1"))
                .containsSubsequence("COMPLETED", "also: it used more memory than it was granted", "would kill it");
        assertThat(out("why 2"))
                .containsSubsequence("(2_0) COMPLETED", "(2_1) COMPLETED", "also: it used more memory")
                .containsOnlyOnce("also:");
    }

    @Test
    void theOfferOfALargerGpuGetsOne() {
        assertThat(out("""
                job --gres=gpu:v100:1 --wrap 'echo CUDA out of memory >&2; exit 1' >/dev/null
                job $(why | sed -n 's/.*larger one with //p') --wrap 'echo $SLURMD_NODENAME'
                """)).isEqualTo("large\n");
    }

    @Test
    void aFileThatALaterJobHasWrittenIsNotShown() {
        assertThat(out("""
                sbatch -QW -o log --wrap 'echo first; exit 3' || :
                sbatch -QW -o log --wrap 'sleep 0.1; echo CUDA out of memory'
                why 1
                """)).isEqualTo("""
                job 1 (wrap) FAILED after SOME on simulated small: it ended with exit code 3
                its error output, log, has changed since the job ended, so it may be another job's and is not shown
                """);
    }

    @Test
    void anArraysTasksAreGroupedByCause() {
        String script =
                "case $SLURM_ARRAY_TASK_ID in 1|3) echo Address already in use >&2; exit 1;; 2) exit 1;; [6-9]) exec sleep 600;; esac";
        out("sbatch -Q --array=0-9%1 --wrap '" + script + "'; running 1_6");

        assertThat(json("berth why 1 --json")
                        .path("groups")
                        .valueStream()
                        .map(group -> group.path("jobs").asString() + " "
                                + group.path("state").asString() + " "
                                + group.path("causes").path(0).path("code").asString("-")))
                .containsExactly(
                        "1_[1,3] FAILED port-in-use",
                        "1_2 FAILED exit-code",
                        "1_[0,4-5] COMPLETED completed",
                        "1_6 RUNNING -",
                        "1_[7-9] PENDING array-limit");
        assertThat(out("why 1")).startsWith("array 1 (wrap): 3 PENDING, 1 RUNNING, 3 COMPLETED, 3 FAILED\n");
        assertThat(out("why 1_3")).startsWith("job 1_3 (wrap) FAILED after SOME on simulated small: a port");
        out("eval \"$(why 1_8 | grep '^  scontrol')\"; running 1_8");
    }

    @Test
    void aJobCancelledForIdleGpusIsToldSo() {
        StandInGpus.install(lab, 1);
        assertThat(out("""
                export BERTH_ON=local
                printf '[idle_gpus]\\ncancel_after_seconds = 1\\n' >>$BERTH_HOME/local.toml
                queue --gpus=1; ended $id; why | head -1
                """)).endsWith("the site cancelled it, since its GPUs had been idle for 00:00:01\n");
    }

    @Test
    void whatIsNoJobIsRefused() {
        assertThat(lab.run(FUNCTIONS + "berth why; berth why 9; berth why 9.0; berth why train"))
                .isEqualTo(new Lab.Result(1, "", """
                berth: error: you have submitted no job on this target yet
                berth: error: there is no job 9 on this target; `berth sacct` lists today's
                berth: error: a job is explained with all its steps; give 9
                berth: error: train is not the id of a job, such as 12 or 12_3; `berth sacct` lists them
                """));
    }

    private String out(String lines) {
        return lab.out(FUNCTIONS + lines);
    }

    private JsonNode json(String command) {
        return JsonMapper.shared().readTree(out(command));
    }
}
