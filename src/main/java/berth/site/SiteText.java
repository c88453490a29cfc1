package berth.site;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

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
import berth.slurm.HostList;
import berth.slurm.Times;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.JsonStringEncoder;

/** Writes a site as a file that {@link SiteFile} reads back. What has its default value is left out. */
public final class SiteText {
    private final StringBuilder text = new StringBuilder();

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
        return file.text.toString();
    }

    private void addTop(Site site) {
        Policy policy = site.policy();
        set("version", Section.FORMAT_VERSION);
        set("name", site.name());
        set("slurm_version", site.slurm() == null ? null : site.slurm().release());
        set("default_memory_per_cpu", site.defaultMemoryPerCpu());
        set("kill_wait_seconds", site.killWait().toSeconds(), SiteFile.DEFAULT_KILL_WAIT.toSeconds());
        set(
                "first_job_id",
                policy.firstJobId().number(),
                Policy.DEFAULT.firstJobId().number());
        set("max_array_size", policy.maxArraySize(), Policy.DEFAULT.maxArraySize());
        set("mail_program", policy.mailProgram());
        policy.hooks().programs().forEach((hook, program) -> set(hook.word(), program));
        set(
                PolicyTables.HOOK_TIME,
                policy.hooks().timeLimit().toSeconds(),
                Hooks.NONE.timeLimit().toSeconds());
        set("module_paths", site.modulePaths(), List.of());
        set(
                "folders",
                site.variables().stream()
                        .filter(Variable::isFolder)
                        .map(Variable::name)
                        .toList(),
                List.of());
        Policy.Weights weights = policy.weights();
        if (weights == null) {
            set("priority", PolicyTables.SUBMISSION_ORDER);
        } else if (!weights.equals(Policy.Weights.DEFAULT)) {
            text.append("\n[priority]\n");
            set("age", weights.age());
            set("fair_share", weights.fairShare());
            set("partition", weights.partition());
            set("qos", weights.qos());
            set("max_age", Times.full(weights.maxAge()));
            set("half_life", Times.full(weights.halfLife()));
            set("cpu_cost", weights.cpuCost(), Policy.Weights.DEFAULT.cpuCost());
            set("gpu_cost", weights.gpuCost(), Policy.Weights.DEFAULT.gpuCost());
        }
    }

    private void addVariables(List<Variable> variables) {
        List<Variable> plain =
                variables.stream().filter(variable -> !variable.isFolder()).toList();
        if (!plain.isEmpty()) {
            text.append("\n[variables]\n");
            plain.forEach(variable -> set(variable.name(), variable.value()));
        }
    }

    private void addRetention(Retention retention) {
        if (!retention.equals(Retention.DEFAULT)) {
            text.append("\n[history]\n");
            set("job_days", retention.jobs().toDays());
            set("most_jobs", retention.mostJobs());
            set("series_days", retention.series().toDays());
            set("series_size", retention.mostSeries());
        }
    }

    private void addServiceLimits(ServiceLimits limits) {
        if (!limits.equals(ServiceLimits.DEFAULT)) {
            text.append("\n[service_limits]\n");
            set("commands", limits.commands());
            set("followers", limits.followers());
            set("transit_size", limits.transit());
            set("queued_jobs", limits.queuedJobs());
            set("stored_size", limits.stored());
        }
    }

    private void addIdleGpus(Policy.IdleGpus idle) {
        text.append("\n[idle_gpus]\n");
        set(
                "warn_after_seconds",
                idle.warnAfter() == null ? null : idle.warnAfter().toSeconds());
        set(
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
                    begin("gpu_types");
                    set("name", device.type());
                    set("model", models.get(device.type()));
                    set("vendor", device.maker());
                    set("memory", device.memory());
                    set("capability", device.capability() == null ? null : Features.capability(device.capability()));
                    set("tiles", device.tiles(), 1);
                    set("features", device.features(), List.of());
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
            begin("nodes");
            set(
                    "names",
                    HostList.fold(
                            nodes.subList(start, end).stream().map(Node::name).toList()));
            text.append(descriptions.get(start));
        }
    }

    private static String describe(Node node) {
        var table = new SiteText();
        table.set("cpus", node.cpuCount());
        // A discovered machine may have cores of several kinds, which a site file cannot say.
        boolean regular = node.cpuCount() % (node.sockets() * node.threadsPerCore()) == 0;
        int sockets = regular ? node.sockets() : 1;
        int threads = regular ? node.threadsPerCore() : 1;
        table.set("sockets", sockets, 1);
        table.set("threads_per_core", threads, 1);
        table.set("memory", node.memory());
        if (!node.devices().isEmpty()) {
            table.addGpus(node.devices());
            table.set("shards_per_gpu", node.shardsPerGpu(), 0);
        }
        new TopologyText(node, sockets, threads, byType(node.devices())).keys().forEach(table::set);
        table.set("features", node.features(), List.of());
        table.set("scratch", node.scratch(), Memory.NONE);
        table.set("weight", node.weight(), 1);
        table.set("module_paths", node.modulePaths(), List.of());
        return table.text.toString();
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
        set("gpus", counts.size() == 1 ? devices.size() : counts);
        set("gpu_type", counts.size() == 1 ? devices.getFirst().type() : null);
        set("gpu_vendor", devices.getFirst().maker(), Device.Maker.NVIDIA);
    }

    private void addPartition(Partition partition) {
        begin("partitions");
        set("name", partition.name());
        set("nodes", HostList.fold(partition.nodes()));
        set("default", partition.isDefault(), false);
        set("up", partition.up(), true);
        set("max_time", partition.maxTime(), TimeLimit.UNLIMITED);
        set("default_time", partition.defaultTime(), partition.maxTime());
        set("max_nodes", partition.maxNodes());
        set("tier", partition.tier(), 1);
        set("priority", partition.priority(), 1);
        set("preemption", partition.preemption(), Partition.Preemption.OFF);
        set("grace_seconds", partition.grace().toSeconds(), 0L);
        set("beyond_limits", partition.beyondLimits(), false);
        set("exclusive", partition.exclusive(), false);
        set("default_memory_per_cpu", partition.defaultMemoryPerCpu());
        set("default_memory_per_gpu", partition.defaultMemoryPerGpu());
        set("default_cpus_per_gpu", partition.defaultCpusPerGpu());
        set("accounts", partition.accounts(), List.of());
        set("qos", partition.qos(), List.of());
    }

    private void addUsers(UserLimits users) {
        if (!users.usual().equals(Limits.NONE)) {
            text.append("\n[each_user]\n");
            LimitKeys.written(users.usual(), Limits.NONE).forEach(this::set);
        }
        users.named().forEach((name, limits) -> {
            begin("users");
            set("name", name);
            LimitKeys.written(limits, users.usual()).forEach(this::set);
        });
    }

    private void addAccount(Account account) {
        begin("accounts");
        set("name", account.name());
        set("shares", account.shares(), 1);
        set("users", account.users(), List.of());
        set("groups", account.groups(), List.of());
        set("qos", account.qos(), List.of());
        LimitKeys.written(account.limits(), Limits.NONE).forEach(this::set);
    }

    private void addQos(Qos qos) {
        begin("qos");
        set("name", qos.name());
        set("priority", qos.priority(), 0);
        set("max_time", qos.maxTime(), TimeLimit.UNLIMITED);
        set("max_submitted_per_user", qos.maxSubmittedPerUser());
        set("per_job", qos.perJob(), Cap.NONE);
        set("per_user", qos.perUser(), Cap.NONE);
        set("in_all", qos.inAll(), Cap.NONE);
    }

    private void addBackdrop(Backdrop backdrop) {
        for (Backdrop.Load load : backdrop.loads()) {
            begin("background_jobs");
            set("partition", load.partition());
            set("nodes", HostList.fold(load.nodes()));
            set("nodes_per_job", load.nodesPerJob(), 1);
            set("cpus", load.cpus());
            set("memory", load.memory());
            set("gpus", load.gpus());
            set("time", load.time());
            set("longest_time", load.longestTime(), load.time());
        }
        for (Backdrop.Drained drained : backdrop.drains()) {
            begin("drains");
            set("nodes", HostList.fold(drained.nodes()));
            set("reason", drained.reason());
            set("down", drained.down(), false);
            set("responds", !drained.silent(), true);
        }
        for (Backdrop.Reserved reserved : backdrop.reservations()) {
            begin("reservations");
            set("name", reserved.name());
            set("nodes", HostList.fold(reserved.nodes()));
            set("time", reserved.time());
        }
    }

    private void begin(String table) {
        text.append("\n[[").append(table).append("]]\n");
    }

    private <T> void set(String key, T value, T usual) {
        set(key, value.equals(usual) ? null : value);
    }

    private void set(String key, @Nullable Object value) {
        if (value != null) {
            text.append(key).append(" = ").append(toml(value)).append('\n');
        }
    }

    private static String toml(Object value) {
        return switch (value) {
            case Number _, Boolean _ -> value.toString();
            case Enum<?> choice -> quoted(choice.name().toLowerCase(Locale.ROOT));
            case TimeLimit limit -> quoted(Times.limit(limit, Times::full));
            case List<?> list -> list.stream().map(SiteText::toml).collect(joining(", ", "[", "]"));
            case Map<?, ?> table ->
                table.entrySet().stream()
                        .map(entry -> key(entry.getKey().toString()) + " = " + toml(entry.getValue()))
                        .collect(joining(", ", "{ ", " }"));
            case Cap cap -> toml(LimitKeys.written(cap, Cap.NONE));
            default -> quoted(value.toString());
        };
    }

    private static String key(String name) {
        return name.matches("[\\w-]+") ? name : quoted(name);
    }

    static String quoted(String text) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsCharArray(text)) + '"';
    }
}
