package berth.slurm.option;

import berth.model.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Which variables set which of a job's options, for each of the three commands that take them. */
final class OptionVariables {
    /** The variable is the command's prefix and the option's name in capitals. */
    private static final String FOR_ALL = """
            account acctg-freq clusters constraint core-spec cpus-per-gpu delay-boot exclusive gpu-bind gpu-freq gpus
            gpus-per-node gpus-per-socket gpus-per-task gres gres-flags hint mem-bind mem-per-cpu mem-per-gpu network
            no-kill overcommit partition power profile qos reservation signal spread-job thread-spec threads-per-core
            tres-bind tres-per-task use-min-nodes wckey
            bb=*BURST_BUFFER cpu-freq=*CPU_FREQ_REQ mem=*MEM_PER_NODE segment=*SEGMENT_SIZE switches=*REQ_SWITCH
            time=*TIMELIMIT verbose=*DEBUG
            """;

    static final OptionVariables SBATCH = new OptionVariables("SBATCH_", """
            batch container container-id distribution error export get-user-env ignore-pbs input job-name no-requeue
            open-mode output requeue wait wait-all-nodes
            array=*ARRAY_INX clusters=*CLUSTERS,SLURM_CLUSTERS hint=*HINT,SLURM_HINT
            """);

    static final OptionVariables SALLOC = new OptionVariables("SALLOC_", """
            container container-id wait-all-nodes clusters=*CLUSTERS,SLURM_CLUSTERS hint=*HINT,SLURM_HINT
            """);

    static final OptionVariables SRUN = new OptionVariables("SLURM_", """
            dependency distribution job-name ntasks-per-core ntasks-per-gpu ntasks-per-node ntasks-per-socket open-mode
            chdir=*REMOTE_CWD,*WORKING_DIR container=SRUN_CONTAINER container-id=SRUN_CONTAINER_ID
            cpus-per-task=SRUN_CPUS_PER_TASK error=*STDERRMODE,SRUN_ERROR export=*EXPORT_ENV,SRUN_EXPORT_ENV
            input=*STDINMODE,SRUN_INPUT nodes=*NNODES,*JOB_NUM_NODES ntasks=*NPROCS,*NTASKS
            output=*STDOUTMODE,SRUN_OUTPUT
            """);

    private final Map<String, List<String>> byOption = new HashMap<>();

    /** In an entry such as "time=*TIMELIMIT", the star is the prefix. The command's own entries win. */
    private OptionVariables(String prefix, String entries) {
        for (String entry : Text.words((FOR_ALL + entries).replace('\n', ' '), ' ')) {
            List<String> parts = Text.split(entry, '=');
            String names = parts.size() > 1
                    ? parts.getLast()
                    : "*" + entry.toUpperCase(Locale.ROOT).replace('-', '_');
            byOption.put(parts.getFirst(), Text.split(names.replace("*", prefix), ','));
        }
    }

    Option attachTo(Option option) {
        return option.withVariables(byOption.getOrDefault(option.name(), List.of()));
    }
}
