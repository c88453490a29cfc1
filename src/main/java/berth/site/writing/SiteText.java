package berth.site.writing;

import static java.util.Objects.requireNonNullElse;

import berth.model.Account;
import berth.model.Backdrop;
import berth.model.Cap;
import berth.model.Device;
import berth.model.Features;
import berth.model.Hooks;
import berth.model.Limits;
import berth.model.Memory;
import berth.model.Node;
import berth.model.Partition;
import berth.model.Policy;
import berth.model.Qos;
import berth.model.Retention;
import berth.model.ServiceLimits;
import berth.model.Site;
import berth.model.TimeLimit;
import berth.model.UserLimits;
import berth.model.Variable;
import berth.site.LimitKeys;
import berth.site.PolicyTables;
import berth.site.SiteFile;
import berth.site.toml.Section;
import berth.site.toml.TomlWriter;
import berth.slurm.HostList;
import berth.slurm.Times;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes a site as a file that {@link SiteFile} reads back. What has its default value is left out. */
public final class SiteText {
    private final TomlWriter toml = new TomlWriter();

    private SiteText() {}

    public static String of(Site site) {
        var file = new SiteText();
        file.addTop(site);
        file.addVariables(site.variables());
        Optional.ofNullable(site.policy().idleGpus()).ifPresent(file::addIdleGpus);
        file.addRetention(site.policy().retention());
        file.addServiceLimits(site.policy().serviceLimits());
        file.addGpuTypes(site.nodes(), site.gpuModels());
        file.addNodes(site.nodes());
        site.partitions().forEach(file::addPartition);
        file.addUsers(site.policy().users());
        site.policy().accounts().forEach(file::addAccount);
        site.policy().qos().stream().filter(qos -> !qos.equals(Qos.NORMAL)).forEach(file::addQos);
        file.addBackdrop(site.backdrop());
        return file.toml.toString();
    }

    private void addTop(Site site) {
        Policy policy = site.policy();
        toml.set("version", Section.FORMAT_VERSION);
        toml.set("name", site.name());
        toml.set("slurm_version", site.slurm() == null ? null : site.slurm().release());
        toml.set("default_memory_per_cpu", site.defaultMemoryPerCpu());
        toml.set("kill_wait_seconds", site.killWait().toSeconds(), SiteFile.DEFAULT_KILL_WAIT.toSeconds());
        toml.set(
                "first_job_id",
                policy.firstJobId().number(),
                Policy.DEFAULT.firstJobId().number());
        toml.set("max_array_size", policy.maxArraySize(), Policy.DEFAULT.maxArraySize());
        toml.set("mail_program", policy.mailProgram());
        policy.hooks().programs().forEach((hook, program) -> toml.set(hook.word(), program));
        toml.set(
                PolicyTables.HOOK_TIME,
                policy.hooks().timeLimit().toSeconds(),
                Hooks.NONE.timeLimit().toSeconds());
        toml.set("module_paths", site.modulePaths(), List.of());
        toml.set(
                "folders",
                site.variables().stream()
                        .filter(Variable::isFolder)
                        .map(Variable::name)
                        .toList(),
                List.of());
        Policy.Weights weights = policy.weights();
        if (weights == null) {
            toml.set("priority", PolicyTables.SUBMISSION_ORDER);
        } else if (!weights.equals(Policy.Weights.DEFAULT)) {
            toml.beginTable("priority");
            toml.set("age", weights.age());
            toml.set("fair_share", weights.fairShare());
            toml.set("partition", weights.partition());
            toml.set("qos", weights.qos());
            toml.set("max_age", Times.full(weights.maxAge()));
            toml.set("half_life", Times.full(weights.halfLife()));
            toml.set("cpu_cost", weights.cpuCost(), Policy.Weights.DEFAULT.cpuCost());
            toml.set("gpu_cost", weights.gpuCost(), Policy.Weights.DEFAULT.gpuCost());
        }
    }

    private void addVariables(List<Variable> variables) {
        List<Variable> plain =
                variables.stream().filter(variable -> !variable.isFolder()).toList();
        if (!plain.isEmpty()) {
            toml.beginTable("variables");
            plain.forEach(variable -> toml.set(variable.name(), variable.value()));
        }
    }

    private void addRetention(Retention retention) {
        if (!retention.equals(Retention.DEFAULT)) {
            toml.beginTable("history");
            toml.set("job_days", retention.jobs().toDays());
            toml.set("most_jobs", retention.mostJobs());
            toml.set("series_days", retention.series().toDays());
            toml.set("series_size", retention.mostSeries());
        }
    }

    private void addServiceLimits(ServiceLimits limits) {
        if (!limits.equals(ServiceLimits.DEFAULT)) {
            toml.beginTable("service_limits");
            toml.set("commands", limits.commands());
            toml.set("followers", limits.followers());
            toml.set("transit_size", limits.transit());
            toml.set("queued_jobs", limits.queuedJobs());
            toml.set("stored_size", limits.stored());
        }
    }

    private void addIdleGpus(Policy.IdleGpus idle) {
        toml.beginTable("idle_gpus");
        toml.set(
                "warn_after_seconds",
                idle.warnAfter() == null ? null : idle.warnAfter().toSeconds());
        toml.set(
                "cancel_after_seconds",
                idle.cancelAfter() == null ? null : idle.cancelAfter().toSeconds());
    }

    /** A type is described by its first device, if there is more to say than a [[nodes]] table can. */
    private void addGpuTypes(List<Node> nodes, Map<String, String> models) {
        var described = new HashSet<String>();
        for (Node node : nodes) {
            for (Device device : node.devices()) {
                Device plain = Device.of(
                        device.id(),
                        device.index(),
                        device.type(),
                        node.devices().getFirst().maker());
                if (device.type() != null
                        && (models.containsKey(device.type()) || !device.equals(plain.withNumber(device.number())))
                        && described.add(device.type())) {
                    toml.beginListedTable("gpu_types");
                    toml.set("name", device.type());
                    toml.set("model", models.get(device.type()));
                    toml.set("vendor", device.maker());
                    toml.set("memory", device.memory());
                    toml.set(
                            "capability",
                            device.capability() == null ? null : Features.capability(device.capability()));
                    toml.set("tiles", device.tiles(), 1);
                    toml.set("features", device.features(), List.of());
                }
            }
        }
    }

    /** Neighbours that are alike share a table. */
    private void addNodes(List<Node> nodes) {
        List<String> descriptions = nodes.stream().map(SiteText::describe).toList();
        for (int start = 0, end; start < nodes.size(); start = end) {
            end = start + 1;
            while (end < nodes.size() && descriptions.get(end).equals(descriptions.get(start))) {
                end++;
            }
            toml.beginListedTable("nodes");
            toml.set(
                    "names",
                    HostList.fold(
                            nodes.subList(start, end).stream().map(Node::name).toList()));
            toml.append(descriptions.get(start));
        }
    }

    private static String describe(Node node) {
        var table = new SiteText();
        table.toml.set("cpus", node.cpuCount());
        // A discovered machine may have cores of several kinds, which a site file cannot say.
        boolean regular = node.cpuCount() % (node.sockets() * node.threadsPerCore()) == 0;
        int sockets = regular ? node.sockets() : 1;
        int threads = regular ? node.threadsPerCore() : 1;
        table.toml.set("sockets", sockets, 1);
        table.toml.set("threads_per_core", threads, 1);
        table.toml.set("memory", node.memory());
        if (!node.devices().isEmpty()) {
            table.addGpus(node.devices());
            table.toml.set("shards_per_gpu", node.shardsPerGpu(), 0);
        }
        new TopologyText(node, sockets, threads, byType(node.devices())).keys().forEach(table.toml::set);
        table.toml.set("features", node.features(), List.of());
        table.toml.set("scratch", node.scratch(), Memory.NONE);
        table.toml.set("weight", node.weight(), 1);
        table.toml.set("module_paths", node.modulePaths(), List.of());
        return table.toml.toString();
    }

    /** As the gpus key lists them. */
    private static List<Device> byType(List<Device> devices) {
        List<@Nullable String> types =
                devices.stream().<@Nullable String>map(Device::type).toList();
        return devices.stream()
                .sorted(Comparator.comparingInt(device -> types.indexOf(device.type())))
                .toList();
    }

    private void addGpus(List<Device> devices) {
        var counts = new LinkedHashMap<String, Integer>();
        devices.forEach(device -> counts.merge(requireNonNullElse(device.type(), "gpu"), 1, Integer::sum));
        toml.set("gpus", counts.size() == 1 ? devices.size() : counts);
        toml.set("gpu_type", counts.size() == 1 ? devices.getFirst().type() : null);
        toml.set("gpu_vendor", devices.getFirst().maker(), Device.Maker.NVIDIA);
    }

    private void addPartition(Partition partition) {
        toml.beginListedTable("partitions");
        toml.set("name", partition.name());
        toml.set("nodes", HostList.fold(partition.nodes()));
        toml.set("default", partition.isDefault(), false);
        toml.set("up", partition.up(), true);
        toml.set("max_time", partition.maxTime(), TimeLimit.UNLIMITED);
        toml.set("default_time", partition.defaultTime(), partition.maxTime());
        toml.set("max_nodes", partition.maxNodes());
        toml.set("tier", partition.tier(), 1);
        toml.set("priority", partition.priority(), 1);
        toml.set("preemption", partition.preemption(), Partition.Preemption.OFF);
        toml.set("grace_seconds", partition.grace().toSeconds(), 0L);
        toml.set("beyond_limits", partition.beyondLimits(), false);
        toml.set("exclusive", partition.exclusive(), false);
        toml.set("default_memory_per_cpu", partition.defaultMemoryPerCpu());
        toml.set("default_memory_per_gpu", partition.defaultMemoryPerGpu());
        toml.set("default_cpus_per_gpu", partition.defaultCpusPerGpu());
        toml.set("accounts", partition.accounts(), List.of());
        toml.set("qos", partition.qos(), List.of());
    }

    private void addUsers(UserLimits users) {
        if (!users.usual().equals(Limits.NONE)) {
            toml.beginTable("each_user");
            LimitKeys.written(users.usual(), Limits.NONE).forEach(toml::set);
        }
        users.named().forEach((name, limits) -> {
            toml.beginListedTable("users");
            toml.set("name", name);
            LimitKeys.written(limits, users.usual()).forEach(toml::set);
        });
    }

    private void addAccount(Account account) {
        toml.beginListedTable("accounts");
        toml.set("name", account.name());
        toml.set("shares", account.shares(), 1);
        toml.set("users", account.users(), List.of());
        toml.set("groups", account.groups(), List.of());
        toml.set("qos", account.qos(), List.of());
        LimitKeys.written(account.limits(), Limits.NONE).forEach(toml::set);
    }

    private void addQos(Qos qos) {
        toml.beginListedTable("qos");
        toml.set("name", qos.name());
        toml.set("priority", qos.priority(), 0);
        toml.set("max_time", qos.maxTime(), TimeLimit.UNLIMITED);
        toml.set("max_submitted_per_user", qos.maxSubmittedPerUser());
        toml.set("per_job", LimitKeys.written(qos.perJob(), Cap.NONE), Map.of());
        toml.set("per_user", LimitKeys.written(qos.perUser(), Cap.NONE), Map.of());
        toml.set("in_all", LimitKeys.written(qos.inAll(), Cap.NONE), Map.of());
    }

    private void addBackdrop(Backdrop backdrop) {
        for (Backdrop.Load load : backdrop.loads()) {
            toml.beginListedTable("background_jobs");
            toml.set("partition", load.partition());
            toml.set("nodes", HostList.fold(load.nodes()));
            toml.set("nodes_per_job", load.nodesPerJob(), 1);
            toml.set("cpus", load.cpus());
            toml.set("memory", load.memory());
            toml.set("gpus", load.gpus());
            toml.set("time", load.time());
            toml.set("longest_time", load.longestTime(), load.time());
        }
        for (Backdrop.Drained drained : backdrop.drains()) {
            toml.beginListedTable("drains");
            toml.set("nodes", HostList.fold(drained.nodes()));
            toml.set("reason", drained.reason());
            toml.set("down", drained.down(), false);
            toml.set("responds", !drained.silent(), true);
        }
        for (Backdrop.Reserved reserved : backdrop.reservations()) {
            toml.beginListedTable("reservations");
            toml.set("name", reserved.name());
            toml.set("nodes", HostList.fold(reserved.nodes()));
            toml.set("time", reserved.time());
        }
    }
}
