package berth.dialect.description;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import berth.dialect.JobFacts;
import berth.engine.Snapshot;
import berth.model.ArrayPart;
import berth.model.Job;
import berth.model.JobState;
import berth.model.Mail;
import berth.model.Memory;
import berth.model.Outcome;
import berth.model.Partition;
import berth.model.Placement;
import berth.model.Request;
import berth.model.Resources;
import berth.model.User;
import berth.slurm.ArrayText;
import berth.slurm.DateStyle;
import berth.slurm.FilePattern;
import berth.slurm.HostList;
import berth.slurm.JobText;
import berth.slurm.RequestText;
import berth.slurm.Times;
import berth.slurm.Units;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The lines of {@code scontrol show job}. What berth has no notion of is shown as Slurm shows it when unused. */
public final class JobDescription {
    private static final String NONE = "(null)";
    private static final List<Mail.Event> MAIL_ORDER = List.of(
            Mail.Event.ARRAY_TASKS,
            Mail.Event.INVALID_DEPEND,
            Mail.Event.BEGIN,
            Mail.Event.END,
            Mail.Event.FAIL,
            Mail.Event.REQUEUE,
            Mail.Event.STAGE_OUT,
            Mail.Event.TIME_LIMIT_50,
            Mail.Event.TIME_LIMIT_80,
            Mail.Event.TIME_LIMIT_90,
            Mail.Event.TIME_LIMIT);

    private final Snapshot snapshot;

    private final JobFacts facts;
    private final DateStyle dates;
    private final ArrayText arrays;
    private final boolean detailed;

    public JobDescription(JobFacts facts, DateStyle dates, ArrayText arrays, boolean detailed) {
        this.snapshot = facts.snapshot();

        this.facts = facts;
        this.dates = dates;
        this.arrays = arrays;
        this.detailed = detailed;
    }

    public List<String> lines(Job job) {
        var lines = new ArrayList<String>();
        addState(job, lines);
        addTimes(job, lines);
        addPlace(job, lines);
        addResources(job, lines);
        addFiles(job, lines);
        addOptions(job, lines);
        return lines;
    }

    private void addState(Job job, List<String> lines) {
        User user = job.origin().user();
        Request request = job.request();
        lines.add("JobId=" + job.id() + array(job.array()) + " JobName=" + request.name());
        lines.add("UserId=%s(%s) GroupId=%s(%s) MCS_label=N/A"
                .formatted(user.name(), user.uid(), user.group(), user.gid()));
        lines.add("Priority=%s Nice=%s Account=%s QOS=%s%s"
                .formatted(
                        facts.priority(job),
                        request.queueing().nice(),
                        requireNonNullElse(job.demand().account(), NONE),
                        job.demand().qos(),
                        request.wckey() == null ? "" : " WCKey=" + request.wckey()));
        lines.add("JobState=%s Reason=%s Dependency=%s"
                .formatted(
                        job.state(),
                        facts.reason(job).replace(' ', '_'),
                        facts.dependencies(job).orElse(NONE)));
        lines.add("Requeue=%s Restarts=%s BatchFlag=%s Reboot=0 ExitCode=%s"
                .formatted(
                        request.requeue() ? 1 : 0,
                        job.restarts(),
                        request.batch() ? 1 : 0,
                        JobText.exitCode(job.state(), job.outcome())));
        if (detailed) {
            Optional<Outcome> worst = JobText.stepOutcomes(job)
                    .max(Comparator.comparingInt(Outcome::exitCode).thenComparingInt(Outcome::signal));
            lines.add("DerivedExitCode="
                    + JobText.exitCode(worst.map(Outcome::jobState).orElse(job.state()), worst));
        }
    }

    private String array(@Nullable ArrayPart array) {
        return array == null
                ? ""
                : " ArrayJobId=" + array.id() + " ArrayTaskId=" + arrays.tasks(array)
                        + (array.throttle() > 0 ? " ArrayTaskThrottle=" + array.throttle() : "");
    }

    private void addTimes(Job job, List<String> lines) {
        Request request = job.request();
        lines.add("RunTime=%s TimeLimit=%s TimeMin=%s"
                .formatted(
                        Times.full(job.elapsed(snapshot.taken())),
                        Times.limit(job.demand().timeLimit(), Times::full),
                        request.leastTime() == null ? "N/A" : Times.limit(request.leastTime(), Times::full)));
        lines.add("SubmitTime=" + dates.write(job.submitted()) + " EligibleTime="
                + dates.write(facts.eligible(job), "Unknown"));
        lines.add("AccrueTime="
                + dates.write(
                        RequestText.eligible(job, Optional.empty()).filter(since -> !since.isAfter(snapshot.taken())),
                        "Unknown"));
        lines.add("StartTime=%s EndTime=%s Deadline=%s"
                .formatted(
                        dates.write(facts.start(job), "Unknown"),
                        dates.write(facts.end(job), "Unknown"),
                        dates.write(Optional.ofNullable(request.queueing().deadline()), "N/A")));
        snapshot.site()
                .partition(job.demand().partition())
                .filter(partition -> partition.preemption() != Partition.Preemption.OFF)
                .flatMap(_ -> JobText.start(job))
                .ifPresent(start -> lines.add("PreemptEligibleTime=" + dates.write(start) + " PreemptTime="
                        + dates.write(JobText.preempted(job, snapshot.site()), "None")));
        lines.add("SuspendTime=None SecsPreSuspend=0 LastSchedEval="
                + dates.write(JobText.start(job).orElse(job.submitted())) + " Scheduler=Main");
    }

    private void addPlace(Job job, List<String> lines) {
        Placement placement = job.request().placement();
        lines.add("Partition=%s AllocNode:Sid=%s:%s"
                .formatted(
                        String.join(",", job.partitions()),
                        job.origin().host(),
                        job.origin().session()));
        lines.add("ReqNodeList=" + hosts(placement.required()) + " ExcNodeList=" + hosts(placement.excluded()));
        lines.add("NodeList=" + JobText.nodeList(job)
                + facts.nodes(job).map(nodes -> " SchedNodeList=" + nodes).orElse(""));
        job.allocation()
                .ifPresent(allocation ->
                        lines.add("BatchHost=" + allocation.first().node()));
    }

    private void addResources(Job job, List<String> lines) {
        Resources resources = job.demand().resources();
        Placement placement = job.request().placement();
        String nodes = JobText.nodeCount(job)
                + (job.state() == JobState.PENDING && resources.nodes() != null
                        ? "-" + RequestText.mostNodes(job)
                        : "");
        boolean neverCounted = job.run() == null && job.state() != JobState.PENDING && resources.tasks() == null;
        lines.add("NumNodes=%s NumCPUs=%s NumTasks=%s CPUs/Task=%s ReqB:S:C:T=0:0:%s:%s"
                .formatted(
                        nodes,
                        JobText.cpuCount(job),
                        neverCounted ? "N/A" : resources.tasksOn(JobText.nodeCount(job)),
                        resources.cpusForEachTask(),
                        RequestText.orAny(placement.coresPerSocket()),
                        RequestText.orAny(placement.threadsPerCore())));
        lines.add("TRES=" + RequestText.tres(job, snapshot.site()).inQueue());
        lines.add("Socks/Node=%s NtasksPerN:B:S:C=%s:0:*:* CoreSpec=*"
                .formatted(
                        RequestText.orAny(placement.sockets()),
                        requireNonNullElse(job.request().resources().tasksPerNode(), 0)));
        if (detailed) {
            job.allocation().ifPresent(allocation -> lines.addAll(AllocationDetails.lines(allocation)));
        }
        // With memory by the GPU, Slurm shows the default that it does not use.
        Memory leastMemory = resources.memoryPerGpu() == null
                ? JobText.minMemory(job)
                : snapshot.site().defaultMemoryPerCpu();
        lines.add("MinCPUsNode=%s MinMemory%s=%s MinTmpDiskNode=%s"
                .formatted(
                        RequestText.leastCpusPerNode(job),
                        resources.memoryPerNode() == null ? "CPU" : "Node",
                        Units.SUITABLE.memory(leastMemory),
                        Units.SUITABLE.memory(requireNonNullElse(placement.scratch(), Memory.NONE))));
        lines.add("Features=" + RequestText.features(job).orElse(NONE) + " DelayBoot=00:00:00");
        Optional.ofNullable(placement.reservation()).ifPresent(name -> lines.add("Reservation=" + name));
        lines.add("OverSubscribe=" + RequestText.overSubscribe(job) + " Contiguous=0 Licenses=(null) Network=(null)");
    }

    private static void addFiles(Job job, List<String> lines) {
        Request request = job.request();
        lines.add("Command=" + requireNonNullElse(request.command(), NONE));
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

    /** Those that have a line only if they were given. */
    private static void addOptions(Job job, List<String> lines) {
        Resources resources = job.request().resources();
        if (job.request().queueing().killOnInvalidDependency()) {
            lines.add("KillOInInvalidDependent=Yes");
        }
        RequestText.cpusPerGpu(resources).ifPresent(text -> lines.add("CpusPerTres=" + text));
        RequestText.memoryPerGpu(resources).ifPresent(text -> lines.add("MemPerTres=" + text));
        RequestText.perJob(resources).ifPresent(text -> lines.add("TresPerJob=" + text));
        RequestText.perNode(resources).ifPresent(text -> lines.add("TresPerNode=" + text));
        RequestText.perTask(resources).ifPresent(text -> lines.add("TresPerTask=" + text));
        Mail mail = job.request().mail();
        if (mail != null && !mail.events().isEmpty()) {
            lines.add("MailUser="
                    + requireNonNullElse(mail.to(), job.origin().user().name()) + " MailType="
                    + MAIL_ORDER.stream()
                            .filter(mail.events()::contains)
                            .map(Mail.Event::name)
                            .collect(joining(",")));
        }
        Optional.ofNullable(resources.tasksPerGpu()).ifPresent(tasks -> lines.add("NtasksPerTRES=" + tasks));
    }

    private static String hosts(List<String> names) {
        return names.isEmpty() ? NONE : HostList.fold(names);
    }
}
