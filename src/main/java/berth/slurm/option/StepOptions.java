package berth.slurm.option;

import static berth.slurm.option.Option.honoured;
import static berth.slurm.option.Option.refused;
import static berth.slurm.option.Option.withoutEffect;

import berth.os.Libc;
import berth.slurm.Counts;
import berth.slurm.Signals;
import berth.slurm.binding.CpuBinding;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The options that only srun or salloc has, added to those that they share with sbatch. */
public final class StepOptions {
    private static final String WRAP_IT = "berth runs no hooks around tasks; call the program from a wrapper script";
    private static final String ONE_DISK = "every node is this machine, so there is nothing to copy; leave it out";

    public static final OptionTable SRUN = JobOptions.SRUN.plus(List.of(
            honoured("--jobid=ID", "Run as a step of this job.").setBy("SLURM_JOBID", "SLURM_JOB_ID"),
            honoured("--exact", "Take only the CPUs that the tasks need, so that steps can run side by side.")
                    .setBy("SLURM_EXACT"),
            honoured("--whole", "Take all of the job's CPUs on each node, even with -c.")
                    .setBy("SLURM_WHOLE"),
            honoured("--overlap", "Share CPUs and GPUs with the job's other steps.")
                    .setBy("SLURM_OVERLAP"),
            honoured("-r, --relative=N", "Leave out the job's first N nodes.")
                    .checkedBy(text -> Counts.atLeast(0, "--relative", text)),
            immediate().setBy("SLURM_IMMEDIATE"),
            honoured("-l, --label", "Put the task's number before each line of its output.")
                    .setBy("SLURM_LABELIO"),
            honoured(
                            "-u, --unbuffered",
                            "Pass output on at once, through a terminal so that programs do not buffer it.")
                    .setBy("SLURM_UNBUFFEREDIO"),
            honoured("--pty", "Give the first task a terminal, and the others no streams."),
            honoured("-K, --kill-on-bad-exit[=0|1]", "End the step when any task fails.")
                    .setBy("SLURM_KILL_BAD_EXIT")
                    .checkedBy(StepOptions::isOn),
            honoured("-W, --wait=SECONDS", "End the step this long after its first task exits; 0 for never.")
                    .setBy("SLURM_WAIT")
                    .checkedBy(text -> Counts.atLeast(0, "--wait", text)),
            honoured("--quit-on-interrupt", "End the step at the first Ctrl-C, and not the second."),
            honoured("-X, --disable-status", "The same as --quit-on-interrupt.").setBy("SLURM_DISABLE_STATUS"),
            honoured("--multi-prog", "Read each task's command from the file that is named as the program."),
            honoured("-E, --preserve-env", "Leave SLURM_NNODES and SLURM_NTASKS as the job has them."),
            honoured("--cpu-bind=RULE", "Which CPUs each task gets: " + CpuBinding.FORMS + ".")
                    .alias("cpu_bind")
                    .setBy("SLURM_CPU_BIND")
                    .checkedBy(CpuBinding::parse),
            honoured("--mpi=pmi2|none|list", "Whether MPI ranks get a PMI server. Several tasks get one by default.")
                    .setBy("SLURM_MPI_TYPE"),
            honoured("--external-launcher", "For an MPI launcher's daemons: all that the job has on each node, shared.")
                    .fromLaterRelease(),
            honoured("--interactive", "Be the shell of salloc's job, on its first node."),
            withoutEffect("-T, --threads=N", "srun needs no threads here"),
            withoutEffect("--msg-timeout=SECONDS", "there is no network to wait for"),
            withoutEffect("--slurmd-debug=LEVEL", "there is no slurmd"),
            withoutEffect("--compress[=TYPE]", "nothing is copied to the nodes"),
            withoutEffect("--send-libs[=yes|no]", "nothing is copied to the nodes"),
            withoutEffect("--bcast-exclude=PATHS", "nothing is copied to the nodes"),
            refused("--bcast[=PATH]", ONE_DISK),
            refused("--prolog=PROGRAM", WRAP_IT),
            refused("--epilog=PROGRAM", WRAP_IT),
            refused("--task-prolog=PROGRAM", WRAP_IT),
            refused("--task-epilog=PROGRAM", WRAP_IT),
            refused("--accel-bind=RULES", "berth binds no network cards; for GPUs, use --gpu-bind=closest"),
            refused("--het-group=LIST", JobOptions.NO_HETEROGENEOUS_JOBS),
            refused("-Z, --no-allocate", "every task runs in a job; leave it out"),
            refused("--wait-for-children", "a step ends with its tasks; have each wait for its children")
                    .fromLaterRelease()));

    public static final OptionTable SALLOC = JobOptions.SALLOC.plus(List.of(
            honoured("--no-shell", "Run nothing and return; the job stays until it is cancelled or out of time."),
            immediate().setBy("SALLOC_IMMEDIATE"),
            honoured("-K, --kill-command[=SIGNAL]", "Signal the command if the job ends first; TERM by default.")
                    .setBy("SALLOC_KILL_CMD")
                    .checkedBy(StepOptions::killSignal),
            honoured("--bell", "Ring the terminal's bell when the job starts.").setBy("SALLOC_BELL"),
            honoured("--no-bell", "Do not ring it, even after a long wait.").setBy("SALLOC_NO_BELL")));

    private StepOptions() {}

    /** How long {@code --immediate} allows. To Slurm, one second means none. */
    public static Optional<Duration> immediateWait(Arguments options) {
        return options.value("immediate", StepOptions::immediateWait);
    }

    public static boolean endsOnBadExit(Arguments options) {
        return options.value("kill-on-bad-exit", StepOptions::isOn).orElse(false);
    }

    /** Zero for none. */
    public static int killSignal(Arguments options) {
        return options.value("kill-command", StepOptions::killSignal).orElse(0);
    }

    /** Zero if it was not given. */
    public static int number(Arguments options, String name) {
        return options.value(name, text -> Counts.atLeast(0, "--" + name, text)).orElse(0);
    }

    private static Option immediate() {
        return honoured("-I, --immediate[=SECONDS]", "Give up if it cannot start at once, or within this time.")
                .checkedBy(StepOptions::immediateWait);
    }

    private static Duration immediateWait(String text) {
        int seconds = text.isEmpty() ? 0 : Counts.atLeast(0, "--immediate", text);
        return Duration.ofSeconds(seconds == 1 ? 0 : seconds);
    }

    private static boolean isOn(String text) {
        return text.isEmpty() || Counts.atLeast(0, "--kill-on-bad-exit", text) > 0;
    }

    private static int killSignal(String text) {
        return text.isEmpty()
                ? Libc.SIGTERM
                : Signals.parse(text).orElseThrow(() -> BadOption.invalid("--kill-command", text + " is not a signal"));
    }
}
