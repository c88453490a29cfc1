package berth.embedded.launch;

import static java.util.stream.Collectors.joining;

import berth.confine.Enclosure;
import berth.device.Backend;
import berth.embedded.Setting;
import berth.model.Device;
import berth.model.Job;
import berth.model.Node;
import berth.model.Program;
import berth.model.Step;
import berth.modules.ShellHooks;
import berth.modules.SiteEnvironment;
import berth.os.SharedFolders;
import berth.pin.Cell;
import berth.pin.DeviceMasks;
import berth.pin.OpenDevices;
import berth.pin.SimulatedNode;
import berth.slurm.JobVariables;
import berth.slurm.binding.NodeBinding;
import berth.slurm.binding.TaskBinding;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The variables of a job's processes: their caller's, Slurm's, and berth's own. */
public final class Environments {
    /** The ids of the simulated devices that a task may see. Masks cannot tell, since they are blanked or unset. */
    public static final String SIMULATED_DEVICES = "BERTH_SIMULATED_DEVICES";

    /** Marks a step's processes, and tells a relay among them which shepherd can start the service. */
    static final String SHEPHERD_VARIABLE = "BERTH_SHEPHERD";

    private final Setting setting;
    private final Set<Device.Maker> realMakers;

    Environments(Setting setting) {
        this.setting = setting;
        this.realMakers = Backend.installed(setting.machine().root());
    }

    /** For the command that salloc runs, which is on no node. */
    public Map<String, String> ofAllocation(Job job, Program program) {
        Map<String, String> variables = withOwn(program, List.of());
        variables.putAll(JobVariables.ofAllocation(job, setting.site().name()));
        MpiSettings.offTheNodes(job, setting).forEach(variables::putIfAbsent);
        return variables;
    }

    /** What all of a step's tasks have. */
    Map<String, String> ofStep(Job job, Step step, Program program, NodeNames.Means names, String shepherd) {
        Map<String, String> variables = withOwn(program, names.path());
        variables
                .keySet()
                .removeIf(name -> DeviceMasks.VARIABLES.contains(name) || JobVariables.describesDevices(name));
        variables.remove(SimulatedNode.VARIABLE);
        variables.remove(OpenDevices.VARIABLE);
        variables.putAll(JobVariables.ofStep(job, step, program, setting.site().name()));
        new MpiWorld(job, step, program).settle(variables);
        MpiSettings.defaults(job, setting).forEach(variables::putIfAbsent);
        names.defaults().forEach(variables::putIfAbsent);
        variables.putIfAbsent("TMPDIR", "/tmp");
        variables.put(SHEPHERD_VARIABLE, shepherd);
        return variables;
    }

    /** What these tasks have, which are all the step's on one node. */
    Map<String, String> ofNode(Node node, List<Step.Task> tasks, NodeBinding binding, Program program) {
        var variables = new LinkedHashMap<>(JobVariables.ofNode(tasks));
        variables.putAll(binding.variables());
        variables.putAll(new SiteEnvironment(setting.site()).on(node, program.environment()));
        return variables;
    }

    Map<String, String> ofTask(
            Job job, Step step, Program program, Node node, Step.Task task, TaskBinding bound, Enclosure enclosure) {
        var variables = new LinkedHashMap<>(JobVariables.ofTask(step, task, bound.devices()));
        variables.putAll(new MpiWorld(job, step, program).variablesOf(task));
        // A step that asks for no GPU on a node that its job has whole sees all the job's, as it does on Slurm.
        boolean seesTheJobs = bound.devices().isEmpty()
                && job.demand().resources().exclusive()
                && job.demand().leastGpus() == 0;
        List<Device> visible = seesTheJobs
                ? job.allocation()
                        .orElseThrow()
                        .shareOn(node.name())
                        .orElseThrow()
                        .devices()
                : bound.devices();
        List<Device> counted = node.devices();
        if (enclosure.hidesOtherGpus()) {
            var own = new OpenDevices(job.allocation().orElseThrow().first().devices(), node.devices());
            counted = own.asRuntimesCount();
            variables.putAll(own.variables());
        }
        if (bound.tile() != null) {
            variables.putAll(
                    DeviceMasks.of(new Cell(visible.getFirst(), bound.tile()), counted, program.environment()));
        } else if (!seesTheJobs
                || !visible.equals(node.devices())
                || setting.sites().confinement().fence() != null) {
            variables.putAll(DeviceMasks.of(visible, counted, program.environment()));
        }
        boolean simulated = setting.site().simulated();
        if (simulated) {
            variables.put(SIMULATED_DEVICES, visible.stream().map(Device::id).collect(joining(",")));
            variables.put(
                    SimulatedNode.VARIABLE,
                    SimulatedNode.describe(
                            node, seesTheJobs ? visible : task.share().devices(), bound.cpus()));
        }
        if (simulated || node.devices().isEmpty()) {
            realMakers.forEach(maker -> variables.putAll(DeviceMasks.hiding(maker)));
        }
        return variables;
    }

    private Map<String, String> withOwn(Program program, List<String> standIns) {
        var variables = new LinkedHashMap<>(program.environment());
        List<String> ownPath = ownPath(standIns);
        var site = new SiteEnvironment(setting.site());
        variables.putAll(site.offTheNodes(program.environment()));
        if (site.hasModules()) {
            variables.putAll(new ShellHooks(setting.release()).forJobs(program.environment(), ownPath));
        }
        variables.put("PWD", program.folder());
        variables.put("PATH", withFirst(ownPath, program.searchPath()));
        variables.put("BERTH_ON", setting.target());
        variables.put("BERTH_SOCKET", setting.socket());
        SharedFolders shared = setting.shared();
        if (shared != null && !shared.root().isEmpty()) {
            variables.put(SharedFolders.VARIABLE, shared.root());
        }
        return variables;
    }

    private List<String> ownPath(List<String> standIns) {
        var path = new ArrayList<>(List.of(
                setting.release().commands().toString(), setting.release().bin().toString()));
        if (setting.site().simulated()) {
            path.add(setting.release().tools().toString());
        }
        path.addAll(standIns);
        return path;
    }

    /** Each only once, or the PATH of a job that resubmits itself would grow without end. */
    private static String withFirst(List<String> first, List<String> path) {
        return Stream.concat(first.stream(), path.stream().filter(folder -> !first.contains(folder)))
                .collect(joining(":"));
    }
}
