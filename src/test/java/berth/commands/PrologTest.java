package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.SharedLab;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PrologTest {
    /** Each hook notes its run, waits while NAME.wait exists, and then does what NAME.then says. */
    private static final String HOOKS = """
            for name in prolog epilog; do
              cat >$name <<END
            #!/bin/bash
            cd $PWD
            env >$name.env
            echo "$name \\$SLURM_JOB_ID \\$(id -un)" >>events
            while [ -e $name.wait ]; do sleep 0.02; done
            [ ! -e $name.then ] || . ./$name.then
            END
              chmod 755 $name
            done
            """;

    @RegisterExtension
    final SharedLab server = new SharedLab();

    @Test
    void theyRunAsRootAroundTheJobAndOutliveTheService() {
        server.withGpus(1).out(HOOKS + "touch prolog.wait epilog.wait; install -m 666 /dev/null events");
        server.start(settings());
        String events = server.root().folder() + "/events";

        assertThat(server.out("""
                as ada env STEER=1 LD_PRELOAD=/steer.so sbatch -Q -G1 -J steer -A steer --comment=steer \\
                  --wrap 'echo job >>%s; exit 3' 2>/dev/null
                as bob sbatch -Q -G1 --wrap true
                await 'grep prolog events'
                squeue -hj 1 -o '%%T %%r'
                crash; serve; rm prolog.wait
                await 'grep epilog events'
                grep -ic steer prolog.env epilog.env || true
                grep -E '^(SLURM_(JOB_(USER|UID|GPUS|EXIT_CODE2?)|SCRIPT_CONTEXT)|CUDA_VISIBLE_DEVICES)=' epilog.env | sort
                squeue -h -S i -o '%%i %%T'
                crash; rm epilog.wait; serve
                ended 2; state 1; cat events; sinfo -ho %%T
                """.formatted(events))).isEqualTo("""
                RUNNING Prolog
                prolog.env:0
                epilog.env:0
                CUDA_VISIBLE_DEVICES=0
                SLURM_JOB_EXIT_CODE2=3:0
                SLURM_JOB_EXIT_CODE=768
                SLURM_JOB_GPUS=0
                SLURM_JOB_UID=61001
                SLURM_JOB_USER=ada
                SLURM_SCRIPT_CONTEXT=epilog_slurmd
                1 COMPLETING
                2 PENDING
                FAILED
                prolog 1 root
                job
                epilog 1 root
                prolog 2 root
                epilog 2 root
                idle
                """);

        assertThat(server.out("""
                touch prolog.wait; as ada sbatch -Q --wrap 'echo never >>%s'
                await 'grep "prolog 3" events'; as ada scancel 3; rm prolog.wait; ended 3
                as ada srun echo hello; ended 4; tail -4 events
                """.formatted(events)))
                .isEqualTo("hello\nprolog 3 root\nepilog 3 root\nprolog 4 root\nepilog 4 root\n");
    }

    @Test
    void aFailureDrainsTheNode() {
        server.out(HOOKS);
        server.start(settings());
        String resume =
                "await 'sinfo -ho %T | grep drained'; sinfo -hR -o %E; scontrol update NodeName=$(sinfo -ho %N) State=RESUME\n";

        assertThat(server.out("echo 'echo no luck; exit 1' >prolog.then; as ada sbatch -Q --wrap true\n" + resume
                        + "squeue -ho '%T %r'; cat events"))
                .isEqualTo("Prolog error\nPENDING launch failed requeued held\nprolog 1 root\nepilog 1 root\n");

        assertThat(server.out("ada", "berth why 1"))
                .contains("could not start (the site's prolog failed")
                .doesNotContain("scontrol requeue");

        Lab.Result interactive = server.run("ada", "srun echo never");
        assertThat(List.of(interactive.status(), interactive.out())).containsExactly(1, "");
        assertThat(interactive.err()).contains("prolog failed");
        assertThat(server.run("ada", "await 'sinfo -ho %T | grep drained'; berth doctor")
                        .out())
                .containsPattern("problem +queue +drained \\(Prolog error\\).*no job can start");
        assertThat(server.out(resume + "state 2")).startsWith("Prolog error\nCANCELLED");
        assertThat(server.run("ada", "berth why 2").out()).contains("prolog failed");

        assertThat(server.out("rm prolog.then events; chown ada prolog; as ada sbatch -Q --wrap true\n" + resume
                        + "cat events"))
                .isEqualTo("Prolog error\nepilog 3 root\n");
        assertThat(server.root().run("scontrol reconfigure").err()).contains("prolog is refused", "belongs to ada");
        assertThat(server.root().run("rm prolog; scontrol reconfigure").err()).contains("prolog does not exist");

        server.configure("epilog = \"%s/epilog\"\nprolog_epilog_timeout_seconds = 1\n"
                .formatted(server.root().folder()));
        assertThat(server.out(
                        "touch epilog.wait; scontrol reconfigure; as ada scontrol release 1\n" + resume + "state 1"))
                .isEqualTo("Epilog error\nCOMPLETED\n");
        assertThat(server.out("cat service.log"))
                .contains(
                        "the prolog of job 1 printed:\n  no luck",
                        "job 1 failed: it exited with 1",
                        "job 1 failed: it ran past");
    }

    private String settings() {
        return "prolog = \"%1$s/prolog\"\nepilog = \"%1$s/epilog\"\n"
                .formatted(server.root().folder());
    }
}
