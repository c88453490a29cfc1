package berth.dialect.description;

import berth.model.Allocation;
import berth.model.Job;
import berth.model.Step;
import berth.model.TimeLimit;
import berth.slurm.DateStyle;
import berth.slurm.HostList;
import berth.slurm.StepText;
import berth.slurm.Times;
import berth.slurm.Tres;
import berth.slurm.Units;
import java.util.List;

/** The lines of {@code scontrol show step}. As on Slurm, a step that only holds a shell is shown with no resources. */
public final class StepDescription {
    private StepDescription() {}

    public static List<String> lines(Job job, Step step, DateStyle dates) {
        Allocation held = step.allocation();
        boolean hasTasks = step.isNumbered();
        Tres tres = Tres.of(held.shares());
        return List.of(
                "StepId=%s UserId=%s StartTime=%s TimeLimit=%s"
                        .formatted(
                                StepText.id(job, step),
                                job.origin().user().uid(),
                                dates.write(step.started()),
                                Times.limit(hasTasks ? step.timeLimit() : TimeLimit.UNLIMITED, Times::full)),
                "State=RUNNING Partition=" + job.demand().partition() + " NodeList=" + HostList.fold(held.nodes()),
                "Nodes=%s CPUs=%s Tasks=%s Name=%s Network=(null)"
                        .formatted(
                                held.shares().size(),
                                hasTasks ? held.cpuCount() : 0,
                                hasTasks ? held.taskCount() : 1,
                                step.name()),
                "TRES=" + (hasTasks ? tres.unbilled(Units.SUITABLE) : "(null)"),
                "ResvPorts=(null)",
                "CPUFreqReq=Default" + (hasTasks ? " Dist=" + distribution(step) : ""),
                "SrunHost:Pid=(null):0");
    }

    /** With no more than a task on each node the two are the same, and Slurm calls that cyclic. */
    private static String distribution(Step step) {
        boolean fillsNodesInOrder =
                step.taskNodes().equals(step.taskNodes().stream().sorted().toList());
        return fillsNodesInOrder
                        && step.allocation().taskCount()
                                > step.allocation().shares().size()
                ? "Block"
                : "Cyclic";
    }
}
