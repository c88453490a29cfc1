package berth.cluster;

import berth.engine.Order;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** What sbatch, and so the job, gets. A job that submits another does not pass on what describes itself. */
final class JobEnvironment {
    /** Those that say how to reach the cluster or how to launch on it. Any other, in a job, describes that job. */
    private static final Pattern NOT_THE_JOBS =
            Pattern.compile("SLURM_(CONF(_SERVER|_OUT)?|JWT|CLUSTERS|MPI_TYPE|TIME_FORMAT|EXIT_\\w+)");

    private static final Pattern A_JOBS = Pattern.compile(
            "SLURMD?_\\w+|SRUN_DEBUG|PMIX?_(RANK|SIZE|FD|JOBID|NAMESPACE)|GPU_DEVICE_ORDINAL|ZE_AFFINITY_MASK|(CUDA|ROCR|HIP)_VISIBLE_DEVICES");

    private JobEnvironment() {}

    /** {@code BERTH_ON} makes berth's commands in the job defer to Slurm's. */
    static Map<String, String> of(Order order) {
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
