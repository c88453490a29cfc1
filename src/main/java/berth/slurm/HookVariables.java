package berth.slurm;

import berth.model.Hook;
import berth.model.Job;
import berth.model.Outcome;
import berth.model.Share;
import berth.model.Site;
import berth.model.User;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Slurm's variables for a prolog or an epilog. These may run as root, so none holds text that the job's owner chose:
 * there is no name, comment, constraint or folder, and an account only where the site lists it.
 */
public final class HookVariables {
    private final Map<String, String> variables = new LinkedHashMap<>();

    private HookVariables() {}

    public static Map<String, String> of(Hook hook, Job job, Site site) {
        var all = new HookVariables();
        Share share = job.allocation().orElseThrow().first();
        all.variables.put("SLURMD_NODENAME", share.node());
        all.set("SCRIPT_CONTEXT", hook.word() + "_slurmd");
        all.set("CLUSTER_NAME", site.name());
        all.addJob(job, site);
        all.addOwner(job.origin().user());
        if (!share.devices().isEmpty()) {
            all.set("JOB_GPUS", GpuText.indices(share.devices()));
        }
        job.outcome().ifPresent(end -> all.addEnd(job, end));
        return all.variables;
    }

    private void addJob(Job job, Site site) {
        set("JOB_ID", job.id());
        set("JOBID", job.id());
        set("JOB_NODELIST", JobText.nodeList(job));
        set("NODELIST", JobText.nodeList(job));
        set("JOB_NUM_NODES", JobText.nodeCount(job));
        set("JOB_PARTITION", job.demand().partition());
        set("JOB_QOS", job.demand().qos());
        set("JOB_RESTART_COUNT", job.restarts());
        site.policy().account(job.demand().account()).ifPresent(account -> set("JOB_ACCOUNT", account.name()));
        if (job.array() != null) {
            set("ARRAY_JOB_ID", job.family());
            set("ARRAY_TASK_ID", job.array().indices().first());
        }
    }

    private void addOwner(User owner) {
        set("JOB_USER", owner.name());
        set("JOB_UID", owner.uid());
        set("UID", owner.uid());
        set("JOB_GROUP", owner.group());
        set("JOB_GID", owner.gid());
    }

    private void addEnd(Job job, Outcome end) {
        set("JOB_EXIT_CODE", JobText.waitStatus(end));
        set("JOB_EXIT_CODE2", end.exitCode() + ":" + end.signal());
        set(
                "JOB_DERIVED_EC",
                JobText.stepOutcomes(job).mapToInt(JobText::waitStatus).max().orElse(0));
    }

    private void set(String name, Object value) {
        variables.put("SLURM_" + name, value.toString());
    }
}
