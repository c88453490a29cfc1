package berth.cluster;

import berth.engine.Order;
import berth.model.Caller;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Runs Slurm's commands as the caller, without the variables that would change their meaning. */
final class Slurm {
    /** Those that say how to reach the cluster or how to launch on it. Any other, in a job, describes that job. */
    private static final Pattern NOT_THE_JOBS =
            Pattern.compile("SLURM_(CONF(_SERVER|_OUT)?|JWT|CLUSTERS|MPI_TYPE|TIME_FORMAT|EXIT_\\w+)");

    private static final Pattern A_JOBS = Pattern.compile(
            "SLURMD?_\\w+|SRUN_DEBUG|PMIX?_(RANK|SIZE|FD|JOBID|NAMESPACE)|GPU_DEVICE_ORDINAL|ZE_AFFINITY_MASK|(CUDA|ROCR|HIP)_VISIBLE_DEVICES");

    /** Each of these is an option of its command, which would filter or reshape the answer. */
    private static final Pattern RESHAPES = Pattern.compile("(SQUEUE|SACCT|SCANCEL)_\\w+");

    private final LoginNode node;
    private final Caller caller;
    private volatile Optional<String> cluster = Optional.empty();

    Slurm(LoginNode node, Caller caller) {
        this.node = node;
        this.caller = caller;
    }

    /** Sends later questions to the cluster that a job went to. */
    void turnTo(String name) {
        cluster = Optional.of(name);
    }

    LoginNode.Reply ask(List<String> words) {
        var variables = new LinkedHashMap<>(caller.environment());
        variables.keySet().removeIf(name -> RESHAPES.matcher(name).matches());
        variables.put("SLURM_TIME_FORMAT", "%s");
        cluster.ifPresent(name -> variables.put("SLURM_CLUSTERS", name));
        return node.run(new LoginNode.Command(words, variables, "/", "", null));
    }

    /** What sbatch, and so the job, gets. {@code BERTH_ON} makes berth's commands in the job defer to Slurm's. */
    static Map<String, String> variablesFor(Order order) {
        var variables = new LinkedHashMap<>(order.caller().environment());
        if (variables.containsKey("SLURM_JOB_ID")) {
            variables
                    .keySet()
                    .removeIf(name -> A_JOBS.matcher(name).matches()
                            && !NOT_THE_JOBS.matcher(name).matches());
        }
        variables.keySet().removeAll(Set.of("BERTH_SOCKET", "BERTH_SHEPHERD", "SBATCH_WAIT"));
        variables.put("BERTH_ON", SlurmEngine.TARGET);
        order.defaults().forEach(variables::putIfAbsent);
        return variables;
    }
}
