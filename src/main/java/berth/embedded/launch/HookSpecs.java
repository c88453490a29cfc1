package berth.embedded.launch;

import berth.embedded.Setting;
import berth.model.Allocation;
import berth.model.Hook;
import berth.model.Job;
import berth.model.Site;
import berth.os.Frame;
import berth.pin.DeviceMasks;
import berth.slurm.HookVariables;
import berth.slurm.JobVariables;
import java.util.List;
import java.util.Map;

/** The launch spec of a prolog or an epilog: one task of the service's own user, unconfined, with nothing of the job's. */
record HookSpecs(Setting setting, Spool spool) {
    private static final String SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";
    private static final int UMASK = 022;

    byte[] write(Job job, Hook hook, String program, Endings.Clock clock) {
        StepId id = StepId.of(job, hook);
        long killWait = setting.site().killWait().toMillis();
        String output = spool.makeOutput(id);
        return Frame.encode(List.of(
                Frame.of(
                        "launch",
                        Frame.VERSION,
                        spool.record(id),
                        setting.release().serviceStarter(),
                        1,
                        1,
                        new Remnants(spool, id).mark()),
                Frame.of("script"),
                Frame.of("owner"),
                Frame.of("hard-limits"),
                Frame.ofVariables(variables(job, hook)),
                Frame.of("limits"),
                Frame.of("process", "/", UMASK, JobVariables.TASK_PID, ""),
                Frame.of("streams", "/dev/null", output, output, 1),
                Frame.of("endings", killWait, LaunchSpecs.STRAGGLER_WAIT.toMillis(), 0, 0, 0, 0),
                Frame.of("notices", "", ""),
                Frame.of("world"),
                clock.frame(),
                Frame.of("cgroups", "", ""),
                Frame.of("counter", "", "", "", ""),
                Frame.of("counter", "", "", "", ""),
                Frame.of("node", job.allocation().orElseThrow().first().node()),
                Frame.ofVariables(Map.of()),
                Frame.of("task", 0, 0),
                Frame.of("arguments", program),
                Frame.ofVariables(Map.of()),
                Frame.of("cpus"),
                Frame.of("memory", 0, 0),
                Frame.of("report")));
    }

    private Map<String, String> variables(Job job, Hook hook) {
        Site site = setting.site();
        Allocation held = job.allocation().orElseThrow();
        Map<String, String> variables = HookVariables.of(hook, job, site);
        if (!site.simulated() && !held.first().devices().isEmpty()) {
            variables.putAll(DeviceMasks.of(
                    held.first().devices(), held.nodesIn(site).getFirst().devices(), Map.of()));
        }
        variables.put("PATH", setting.release().commands() + ":" + SYSTEM_PATH);
        variables.put("BERTH_ON", setting.target());
        variables.put("BERTH_SOCKET", setting.socket());
        variables.put(Environments.SHEPHERD_VARIABLE, spool.socket(StepId.of(job, hook)));
        return variables;
    }
}
