package berth.engines;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.model.PathNames;
import berth.web.RunningPortal;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/** What {@code berth run} does on every target, for a user who is not root. All have the mixed site, where other tests may have jobs too. */
abstract class EngineContract {
    /** Lines that start {@code berth run} in the background, and wait until it has said its job's id. */
    static final String FUNCTIONS = """
            follow() { berth run --parsable "$@" >seen 2>said & run=$!; await 'test -s seen'; id=$(head -1 seen); }
            says() { await "grep -F -- '$1' said"; }
            shows() { await "grep -x -- '$1' seen"; }
            finish() { wait $run && echo 0 || echo $?; tail -n +2 seen | grep -v 'error: \\*\\*\\* JOB' || true; }
            """;

    abstract Lab lab();

    String out(String lines) {
        return lab().out(FUNCTIONS + lines);
    }

    @Test
    void aScriptGetsItsDirectivesArgumentsAndSurroundings() {
        lab().write("job.sh", """
                #!/bin/bash
                #SBATCH -p accel --gpus=2 -c 3 --mem=2G
                #SBATCH -o %x-%j.log -e errors
                printf '%s|' "$@" "$ODD" $CUDA_VISIBLE_DEVICES $(umask) $(ulimit -Sn) ${PWD##*/} $PYTHONUNBUFFERED
                echo bad >&2; srun -Q false; exit 7
                """);
        Lab.Result result = lab().run("""
                at_login "umask 027; ulimit -Sn 777; export ODD=\\$'\\xe9\\n'"
                berth run -J $'a|b\\nc' job.sh '$(touch hurt); a  b' $'\\'"\\n!%s\\\\' $'\\xff' --detach
                """);

        assertThat(result.out())
                .matches(Pattern.quote("$(touch hurt); a  b|'\"\n!%s\\|\uDCFF|--detach|\uDCE9\n|")
                        + "\\d,\\d\\|0027\\|777\\|work\\|1\\|");
        assertThat(result.status()).isEqualTo(7);
        assertThat(result.err())
                .contains("bad\n", "(false) failed (exit code 1)", "FAILED (exit code 7)", "output: a|b\\x0ac-71")
                .containsPattern("started on (simulated )?c7-[12] with 3 CPUs, 2G of memory and 2 (simulated )?GPUs");
        assertThat(lab().folder().resolve("hurt")).doesNotExist();
    }

    @Test
    void aCommandAndAPipedScriptRunToo() {
        assertThat(out("""
                berth run -Q -- sh -c 'echo $SLURM_JOB_NAME "$1"' - '; $x'
                berth run -Q <(printf '#!/bin/sh\\n#SBATCH -J piped -W -Q\\necho $SLURM_JOB_NAME $1') word
                printf '#!/bin/sh\\nkill -USR1 $$' | berth run 2>said || echo $?
                grep -o 'FAILED (signal 10)' said
                """)).isEqualTo("sh ; $x\npiped word\n138\nFAILED (signal 10)\n");
    }

    @Test
    void aRefusalAndATrialQueueNothing() {
        assertThat(out("""
                berth run -p nowhere -- true 2>said || echo $?; grep -qi 'partition' said
                berth run --attach 99 2>&1 || echo $?
                berth run --test-only -p accel -c 2 -- true 2>&1 | sed -E 's/ at [^ ]+//; s/simulated //; s/c7-2/c7-1/'
                ours
                """)).isEqualTo("""
                125
                berth: error: there is no job 99 on this target
                125
                berth: the job would start using 2 processors on nodes c7-1 in partition accel
                """);
    }

    @Test
    void itSaysWhyItWaitsAndShowsOutputAsItComes() {
        assertThat(out("""
                echo stale >log
                first=$(sbatch --parsable --hold --wrap true)
                follow --hold --dependency=afterok:$first -o log --wrap "echo fresh; $hold"
                says 'is waiting: it is held'; scontrol release $id
                await "grep 'is waiting: .*$first' said"; scontrol release $first
                shows fresh; touch go; finish
                """)).isEqualTo("0\nfresh\n");
    }

    @Test
    void aHangUpDetachesAndTermCancels() {
        assertThat(out("""
                follow --wrap "echo working; $hold"
                shows working; kill -HUP $run; finish; says "run --attach $id"
                squeue -h -j $id -o %T
                berth run --attach $id >again 2>said & run=$!
                await 'grep working again'; kill -TERM $run; wait $run || echo $?
                says "job $id CANCELLED"; ours
                """)).isEqualTo("129\nworking\nRUNNING\n143\n");
    }

    @Test
    void anArrayIsFollowedToItsEndAndFailsIfATaskDid() {
        assertThat(out("""
                follow --array=1-3%2 --wrap 'echo $SLURM_ARRAY_TASK_ID; exit $((SLURM_ARRAY_TASK_ID == 2 ? 5 : 0))'
                finish >got; head -1 got; tail -n +2 got | sort | xargs
                tail -1 said | sed s/$id/ID/g
                berth run -Q --attach ${id}_3
                """)).isEqualTo("5\n1 2 3\nberth: array ID: 2 COMPLETED, 1 FAILED (ID_2)\n3\n");
    }

    @Test
    void cancellingAnArrayEndsTheTasksThatRunAndThoseThatWait() {
        assertThat(out("""
                follow --array=1-9%1 --wrap "$hold"
                await 'ls pid.*'; kill -INT $run; finish; ours; tail -1 said | sed s/$id/ID/g
                """)).matches("130\nberth: array ID: some CANCELLED \\(ID_1, ID_\\[2-9%1]\\)\n");
    }

    @Test
    @ResourceLock("gpu01")
    void aJobThatAppendsShowsOnlyWhatIsNewAcrossAPreemption() {
        assertThat(out("""
                echo old >log
                follow -p gpu_requeue -w gpu01 --gpus=4 -o log --open-mode=append --wrap "echo run \\${SLURM_RESTART_COUNT:-0}; $hold"
                shows 'run 0'
                urgent=$(sbatch --parsable -p gpu_test --gpus=4 --wrap 'sleep 600')
                running $urgent; says 'requeued after it was preempted'; touch go; cancel $urgent
                scontrol update JobId=$id StartTime=now 2>/dev/null || true
                finish; head -1 log
                """)).isEqualTo("0\nrun 0\nrun 1\nold\n");
    }

    @Test
    void aJobMadeInAJobHasOnlyItsOwnVariables() {
        lab().write(
                        "child.sh",
                        "#!/bin/sh\n#SBATCH --mem=1G\nsrun sh -c 'echo ${SLURM_MEM_PER_CPU-none} ${SLURM_NTASKS_PER_NODE-none}'\n");
        assertThat(out("berth run -Q --mem-per-cpu=500 --ntasks-per-node=2 --wrap 'berth run -Q child.sh'"))
                .isEqualTo("none none\n");
    }

    @Test
    void aJobIsListedHeldReleasedAndRunAgainAsItWasSubmitted() {
        lab().write(
                        "job.sh",
                        "#!/bin/sh\n#SBATCH -t 5\nprintf '%s|' $SLURM_JOB_NAME $SLURM_CPUS_PER_TASK ${PWD##*/} \"$@\"; echo\n");
        String id = out("""
                mkdir sub; cd sub; at_login 'export SBATCH_JOB_NAME=twice'
                berth run --detach -H -c 2 -a 1-2 ../job.sh '$(a) b' $'\\xff'
                echo 'exit 1' >../job.sh; at_login 'unset SBATCH_JOB_NAME'
                """).strip();
        String printed = "twice|2|sub|$(a) b|\uDCFF|\n";
        try (var portal = new RunningPortal(lab())) {
            assertThat(portal.await("/jobs?find=TWICE&show=waiting", id + "_[1-2]"))
                    .contains("Held", "2 CPUs");
            portal.post("/jobs/" + id + "_2/release", Map.of());
            out("await 'grep twice sub/slurm-" + id + "_2.out'");
            portal.post("/jobs/" + id + "_1/hold", Map.of());
            assertThat(portal.await("/jobs/" + id, "Completed")).contains("Held", "#SBATCH -t 5");
            assertThat(portal.get("/jobs/" + id + "_2/log").body()).contains("twice|2|sub|");
            portal.post("/jobs/" + id + "/cancel", Map.of());

            String page = portal.post("/jobs/" + id + "_2/again", Map.of())
                    .headers()
                    .firstValue("Location")
                    .orElseThrow();
            String again = PathNames.nameOf(page);
            assertThat(again).isNotEqualTo(id + "_2");
            portal.post(page + "/release", Map.of());
            assertThat(out("ended " + again + "; cat sub/slurm-" + again + "_*.out; ours"))
                    .isEqualTo(printed);
        }
    }

    @Test
    void slurmsCommandsCarryTheirArgumentsStreamsAndExitCodes() {
        lab().write("job.sh", "#!/bin/sh\nprintf '%s|' $SLURM_JOB_NAME \"$@\" ${PWD##*/}\n");
        assertThat(out("""
                id=$(berth sbatch --parsable -o log job.sh '$(touch hurt)' $'a \\'"\\nb'); ended $id; cat log; echo
                echo typed | berth srun -Q sh -c 'cat; echo bad >&2; exit 9' 2>said || echo $?; grep -x bad said
                eval "$(berth env)"; env sbatch -p nowhere job.sh 2>said || echo $?; grep -c 'invalid partition' said
                """)).isEqualTo("job.sh|$(touch hurt)|a '\"\nb|work|\ntyped\n9\nbad\n1\n1\n");
    }
}
