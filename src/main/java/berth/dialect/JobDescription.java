package berth.dialect;

import static java.util.Objects.requireNonNullElse;

import berth.engine.Snapshot;
import berth.model.Job;
import berth.model.Outcome;
import berth.model.Request;
import berth.model.Resources;
import berth.model.User;
import berth.slurm.FilePattern;
import berth.slurm.JobText;
import berth.slurm.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The lines of {@code scontrol show job}. What berth has no notion of is shown as Slurm shows it when unused. */
record JobDescription(Call call, Snapshot snapshot, Job job) {
    List<String> lines() {
        var lines = new ArrayList<String>();
        addState(lines);
        addTimes(lines);
        addResources(lines);
        addFiles(lines);
        Resources resources = job.demand().resources();
        Optional.ofNullable(resources.gpusInAll()).ifPresent(gpus -> lines.add("TresPerJob=" + JobText.gres(gpus)));
        Optional.ofNullable(resources.gpusPerNode()).ifPresent(gpus -> lines.add("TresPerNode=" + JobText.gres(gpus)));
        return lines;
    }

    private void addState(List<String> lines) {
        User user = job.origin().user();
        lines.add("JobId=" + job.id() + " JobName=" + job.request().name());
        lines.add("UserId=%s(%s) GroupId=%s(%s) MCS_label=N/A"
                .formatted(user.name(), user.uid(), user.group(), user.gid()));
        lines.add("Priority=" + snapshot.priorities().of(job) + " Nice=0 Account=(null) QOS="
                + job.demand().qos());
        lines.add("JobState=%s Reason=%s Dependency=(null)"
                .formatted(job.state(), JobText.reason(job, snapshot.reasonFor(job))));
        lines.add("Requeue=%s Restarts=%s BatchFlag=%s Reboot=0 ExitCode=%s"
                .formatted(
                        job.request().requeue() ? 1 : 0,
                        job.restarts(),
                        job.request().batch() ? 1 : 0,
                        JobText.exitCode(job.outcome())));
    }

    private void addTimes(List<String> lines) {
        String submitted = call.date(Optional.of(job.submitted()), "");
        lines.add("RunTime=%s TimeLimit=%s TimeMin=N/A"
                .formatted(
                        Times.full(job.elapsed(snapshot.taken())),
                        Times.limit(job.demand().timeLimit(), Times::full)));
        lines.add("SubmitTime=" + submitted + " EligibleTime=" + submitted);
        lines.add("AccrueTime=" + submitted);
        lines.add("StartTime=%s EndTime=%s Deadline=N/A"
                .formatted(call.date(JobText.start(job), "Unknown"), call.date(JobText.end(job), "Unknown")));
        lines.add("SuspendTime=None SecsPreSuspend=0 LastSchedEval=%s Scheduler=Main"
                .formatted(call.date(JobText.start(job), submitted)));
    }

    private void addResources(List<String> lines) {
        Resources resources = job.demand().resources();
        int nodes = JobText.nodeCount(job);
        long cpus = JobText.cpuCount(job);
        long gpus = JobText.gpuCount(job);
        int tasksPerNode = requireNonNullElse(resources.tasksPerNode(), 0);
        lines.add("Partition=%s AllocNode:Sid=%s:%s"
                .formatted(
                        job.demand().partition(),
                        job.origin().host(),
                        job.origin().session()));
        lines.add("ReqNodeList=(null) ExcNodeList=(null)");
        lines.add("NodeList=" + JobText.nodeList(job));
        job.allocation()
                .ifPresent(allocation ->
                        lines.add("BatchHost=" + allocation.first().node()));
        lines.add("NumNodes=%s NumCPUs=%s NumTasks=%s CPUs/Task=%s ReqB:S:C:T=0:0:*:*"
                .formatted(nodes, cpus, resources.tasksOn(nodes), resources.cpusForEachTask()));
        lines.add("TRES=cpu=%s,mem=%s,node=%s,billing=%s%s"
                .formatted(cpus, JobText.memory(job), nodes, cpus, gpus == 0 ? "" : ",gres/gpu=" + gpus));
        lines.add("Socks/Node=* NtasksPerN:B:S:C=" + tasksPerNode + ":0:*:* CoreSpec=*");
        lines.add("MinCPUsNode=%s MinMemory%s=%s MinTmpDiskNode=0"
                .formatted(
                        job.demand().cpusFor(Math.max(1, tasksPerNode), 0),
                        resources.memoryPerCpu() == null ? "Node" : "CPU",
                        JobText.minMemory(job)));
        lines.add("Features=(null) DelayBoot=00:00:00");
        lines.add("OverSubscribe=OK Contiguous=0 Licenses=(null) Network=(null)");
    }

    private void addFiles(List<String> lines) {
        Request request = job.request();
        lines.add("Command=" + requireNonNullElse(request.command(), "(null)"));
        lines.add("WorkDir=" + request.folder());
        job.outcome().map(Outcome::failure).ifPresent(failure -> lines.add("SystemComment=" + failure + " "));
        Optional.ofNullable(request.comment()).ifPresent(comment -> lines.add("Comment=" + comment + " "));
        if (request.streams() != null) {
            lines.add("StdErr=" + FilePattern.expand(request.streams().error(), job));
            lines.add("StdIn=" + FilePattern.expand(request.streams().input(), job));
            lines.add("StdOut=" + FilePattern.expand(request.streams().output(), job));
        }
        lines.add("Power=");
    }
}
