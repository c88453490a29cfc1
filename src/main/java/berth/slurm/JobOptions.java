package berth.slurm;

import static berth.slurm.Option.honoured;
import static berth.slurm.Option.refused;
import static berth.slurm.Option.withoutEffect;

import berth.model.Caller;
import berth.model.Problem;
import berth.model.Request;
import berth.model.Resources;
import berth.model.TimeLimit;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The one table of a job's options: for sbatch, srun, {@code #SBATCH} lines, variables and help. */
public final class JobOptions {
    private static final OptionTable COMMON = OptionTable.of(
            List.of(
                    honoured("-J, --job-name=NAME", "The job's name.").setBy("JOB_NAME"),
                    honoured("-p, --partition=NAME", "Where it queues.").setBy("PARTITION"),
                    honoured("-t, --time=TIME", "Its time limit: MINUTES, HH:MM:SS or DAYS-HH:MM:SS.")
                            .setBy("TIMELIMIT"),
                    honoured("-N, --nodes=MIN[-MAX]", "How many nodes."),
                    honoured("-n, --ntasks=N", "How many tasks."),
                    honoured("--ntasks-per-node=N", "How many tasks on each node."),
                    honoured("-c, --cpus-per-task=N", "CPUs for each task."),
                    honoured("--mem=SIZE", "Memory on each node, such as 16G; 0 for all of it.")
                            .setBy("MEM_PER_NODE"),
                    honoured("--mem-per-cpu=SIZE", "Memory for each CPU.").setBy("MEM_PER_CPU"),
                    honoured("--gres=gpu[:TYPE][:N]", "GPUs on each node.").setBy("GRES"),
                    honoured("--gpus-per-node=[TYPE:]N", "GPUs on each node.").setBy("GPUS_PER_NODE"),
                    honoured("-G, --gpus=[TYPE:]N", "GPUs in all.").setBy("GPUS"),
                    honoured("-D, --chdir=FOLDER", "The folder to run in."),
                    honoured("--export=ALL|NONE|LIST", "Which variables it gets, such as ALL,SEED=1.")
                            .setBy("EXPORT"),
                    honoured("--comment=TEXT", "A note to keep with the job."),
                    honoured("-Q, --quiet", "Print only errors and warnings."),
                    honoured("-h, --help", "Show this help."),
                    honoured("--usage", "Show this help."),
                    honoured("-V, --version", "Show the version."),
                    withoutEffect("-A, --account=NAME").setBy("ACCOUNT"),
                    withoutEffect("--wckey=KEY").setBy("WCKEY"),
                    withoutEffect("--mail-type=TYPE"),
                    withoutEffect("--mail-user=USER"),
                    withoutEffect("-v, --verbose")),
            refused("""
                    --acctg-freq= --bb= --bbf= -b,--begin= --cluster-constraint= -M,--clusters= -C,--constraint=
                    --container= --contiguous -S,--core-spec= --cores-per-socket= --cpu-freq= --cpus-per-gpu=
                    --deadline= --delay-boot= -d,--dependency= -m,--distribution= -x,--exclude= --exclusive[=]
                    -B,--extra-node-info= --gid= --gpu-bind= --gpu-freq= --gpus-per-socket= --gpus-per-task=
                    --gres-flags= --hint= -H,--hold -L,--licenses= --mcs-label= --mem-bind= --mem-per-gpu= --mincpus=
                    --network= --nice[=] -k,--no-kill[=] -F,--nodefile= -w,--nodelist= --ntasks-per-core=
                    --ntasks-per-gpu= --ntasks-per-socket= --open-mode= -O,--overcommit -s,--oversubscribe --power=
                    --prefer= --priority= --profile= --propagate[=] -q,--qos= --reboot --reservation= --signal=
                    --sockets-per-node= --spread-job --switches= --tasks-per-node= --test-only --thread-spec=
                    --threads-per-core= --time-min= --tmp= --uid= --use-min-nodes
                    """));

    public static final OptionTable SBATCH = COMMON.plus(List.of(
                    honoured("-o, --output=PATTERN", "The file for its output; slurm-%j.out by default.")
                            .setBy("OUTPUT"),
                    honoured("-e, --error=PATTERN", "The file for its errors; the output file by default.")
                            .setBy("ERROR"),
                    honoured("-i, --input=PATTERN", "The file for its input.").setBy("INPUT"),
                    honoured("--wrap=LINE", "Run this shell line instead of a script."),
                    honoured("--requeue", "Run it again if the machine restarts (the default).")
                            .setBy("REQUEUE"),
                    honoured("--no-requeue", "Do not run it again.").setBy("NO_REQUEUE"),
                    honoured("-W, --wait", "Return when it has ended, with its exit code.")
                            .setBy("WAIT"),
                    honoured("--parsable", "Print only the job's id.")))
            .plus(refused("-a,--array= --batch= --export-file= --get-user-env[=] --ignore-pbs --kill-on-invalid-dep="
                    + " --wait-all-nodes="));

    public static final OptionTable SRUN = COMMON.plus(List.of(
                    honoured("--exact", "In a job, take one CPU and not all of them, unless -c says more."),
                    honoured("--overlap", "In a job, share CPUs and GPUs with other steps."),
                    honoured("-u, --unbuffered", "Pass output on at once, as berth always does.")))
            .plus(refused("""
                    --accel-bind= --bcast[=] --bcast-exclude= --compress[=] --cpu-bind= -X,--disable-status --epilog=
                    -e,--error= --het-group= -I,--immediate[=] -i,--input= --jobid= -K,--kill-on-bad-exit[=] -l,--label
                    --mpi= --msg-timeout= --multi-prog -Z,--no-allocate -o,--output= -E,--preserve-env --prolog= --pty
                    --quit-on-interrupt -r,--relative= --resv-ports[=] --send-libs[=] --slurmd-debug= --task-epilog=
                    --task-prolog= -T,--threads= -W,--wait= --x11[=]
                    """));

    /** Variables of sbatch's that would change a job, but whose options are refused. */
    private static final List<String> UNREAD_VARIABLES = List.of(
            "SBATCH_ARRAY_INX",
            "SBATCH_CONSTRAINT",
            "SBATCH_CPUS_PER_GPU",
            "SBATCH_DISTRIBUTION",
            "SBATCH_EXCLUSIVE",
            "SBATCH_GPUS_PER_TASK",
            "SBATCH_HINT",
            "SBATCH_MEM_PER_GPU",
            "SBATCH_OPEN_MODE",
            "SBATCH_QOS",
            "SBATCH_RESERVATION",
            "SBATCH_SIGNAL");

    private JobOptions() {}

    /** The command line wins over {@code SBATCH_*} variables, which win over the script's directives. */
    public static Arguments merge(Arguments commandLine, Caller caller, BatchScript script) {
        for (String name : UNREAD_VARIABLES) {
            if (caller.variable(name).isPresent()) {
                throw new Problem("this version of berth does not support $" + name + "; unset it");
            }
        }
        return commandLine.over(SBATCH.parseVariables("SBATCH_", caller)).over(script.directives());
    }

    public static Optional<TimeLimit> timeLimit(Arguments options) {
        return options.value("time", Times::parseLimit);
    }

    public static Request request(
            Arguments options,
            String defaultName,
            Resources resources,
            String folder,
            @Nullable String command,
            Request.@Nullable Streams streams) {
        return Request.of(
                        streams == null ? Request.Kind.SRUN : Request.Kind.SBATCH,
                        options.value("job-name").orElse(defaultName),
                        folder)
                .with()
                .comment(options.value("comment").orElse(null))
                .partitions(options.list("partition"))
                .timeLimit(timeLimit(options).orElse(null))
                .resources(resources)
                .command(command)
                .streams(streams)
                .requeue(options.lastOf("requeue", "no-requeue")
                        .orElse("requeue")
                        .equals("requeue"))
                .build();
    }

    public static Request.Streams streams(Arguments options) {
        String output = stream(options, "output").orElse("slurm-%j.out");
        return new Request.Streams(
                stream(options, "input").orElse("/dev/null"),
                output,
                stream(options, "error").orElse(output),
                false);
    }

    private static Optional<String> stream(Arguments options, String name) {
        return options.value(name)
                .filter(pattern -> !pattern.isEmpty())
                .map(pattern -> pattern.equalsIgnoreCase("none") ? "/dev/null" : pattern);
    }
}
