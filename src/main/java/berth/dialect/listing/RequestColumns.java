package berth.dialect.listing;

import static berth.dialect.listing.JobColumns.NOT_APPLICABLE;
import static berth.dialect.listing.JobColumns.NULL;
import static berth.dialect.listing.JobColumns.orNull;
import static java.util.Objects.requireNonNullElse;

import berth.model.Job;
import berth.model.Memory;
import berth.model.PathNames;
import berth.model.Placement;
import berth.model.Request;
import berth.model.Resources;
import berth.slurm.HostList;
import berth.slurm.JobText;
import berth.slurm.RequestText;
import berth.slurm.table.Column;
import berth.slurm.table.Columns;
import java.util.Optional;
import java.util.function.Function;

/** squeue's columns for what a job asks for, and what it is given. */
final class RequestColumns {
    private final Columns<QueueRow> columns;

    private RequestColumns(Columns<QueueRow> columns) {
        this.columns = columns;
    }

    static void addTo(Columns<QueueRow> columns) {
        var all = new RequestColumns(columns);
        all.addResources();
        all.addPlacement();
        all.addProgram();
        all.addUnused();
    }

    private void addResources() {
        add("%C NumCPUs", "CPUS", JobText::cpuCount);
        add("MaxCPUs", "MAX_CPUS", JobText::cpuCount);
        add("%c MinCpus", "MIN_CPUS", RequestText::leastCpusPerNode);
        add("%D NumNodes", "NODES", JobText::nodeCount);
        add("MaxNodes", "MAX_NODES", RequestText::mostNodes);
        add("NumTasks", "TASKS", RequestText::tasks);
        add("cpus-per-task", "CPUS_PER_TASK", job -> job.demand().resources().cpusForEachTask());
        add(
                "NTPerNode",
                "NTASKS_PER_NODE",
                job -> requireNonNullElse(job.demand().resources().tasksPerNode(), 0));
        add("%h OverSubscribe", "OVER_SUBSCRIBE", RequestText::overSubscribe);
        addSize("%m MinMemory", "MIN_MEMORY", JobText::minMemory);
        addSize(
                "%d MinTmpDisk",
                "MIN_TMP_DISK",
                job -> requireNonNullElse(job.request().placement().scratch(), Memory.NONE));
        columns.add(
                "tres-alloc tres",
                "TRES_ALLOC",
                row -> RequestText.tres(row.job(), row.site()).inQueue());
        addGres("%b tres-per-node gres", "TRES_PER_NODE", RequestText::perNode);
        addGres("tres-per-job", "TRES_PER_JOB", RequestText::perJob);
        addGres("tres-per-task", "TRES_PER_TASK", RequestText::perTask);
        addGres("cpus-per-tres", "CPUS_PER_TRES", RequestText::cpusPerGpu);
        addGres("mem-per-tres", "MEM_PER_TRES", RequestText::memoryPerGpu);
    }

    private void addPlacement() {
        Function<Job, Placement> placement = job -> job.request().placement();
        add(
                "%P Partition",
                "PARTITION",
                job -> job.demands().size() == 1 ? job.demand().partition() : String.join(",", job.partitions()));
        add("%N NodeList", "NODELIST", JobText::nodeList);
        add(
                "%B BatchHost",
                "EXEC_HOST",
                job -> job.allocation()
                        .map(held -> job.request().batch()
                                ? held.first().node()
                                : job.origin().host())
                        .orElse("n/a"));
        add("%n ReqNodes", "REQ_NODES", placement.andThen(it -> HostList.fold(it.required())));
        add("%x ExcNodes", "EXC_NODES", placement.andThen(it -> HostList.fold(it.excluded())));
        add("%f Feature", "FEATURES", job -> RequestText.features(job).orElse(NULL));
        add("%v Reservation", "RESERVATION", placement.andThen(it -> orNull(it.reservation())));
        add("%z SCT", "S:C:T", placement.andThen(RequestText::shape));
        add("%H Sockets", "SOCKETS_PER_NODE", placement.andThen(it -> RequestText.orAny(it.sockets())));
        add("%I Cores", "CORES_PER_SOCKET", placement.andThen(it -> RequestText.orAny(it.coresPerSocket())));
        add("%J Threads", "THREADS_PER_CORE", placement.andThen(it -> RequestText.orAny(it.threadsPerCore())));
    }

    private void addProgram() {
        add("%o Command", "COMMAND", job -> orNull(job.request().command()));
        add("%Z WorkDir", "WORK_DIR", job -> job.request().folder());
        add("BatchFlag", "BATCH_FLAG", job -> job.request().batch() ? 1 : 0);
        add("StdIn", "STDIN", job -> file(job, Request.Streams::input).orElse(NULL));
        add("StdOut", "STDOUT", job -> file(job, Request.Streams::output).orElse(NOT_APPLICABLE));
        add("StdErr", "STDERR", job -> file(job, Request.Streams::error).orElse(NOT_APPLICABLE));
    }

    private void addUnused() {
        addUnused(
                NULL,
                "admin_comment=ADMIN_COMMENT",
                "system_comment=SYSTEM_COMMENT",
                "BurstBuffer=BURST_BUFFER",
                "BurstBufferState=BURST_BUFFER_STATE",
                "ClusterFeature=CLUSTER_FEATURES",
                "Container=CONTAINER",
                "%W Licenses=LICENSES",
                "MCSLabel=MCSLABEL",
                "Network=NETWORK",
                "Prefer=PREFER");
        addUnused(
                NOT_APPLICABLE,
                "%X CoreSpec=CORE_SPEC",
                "HetJobID=HET_JOB_ID",
                "HetJobIDSet=HET_JOB_ID_SET",
                "HetJobOffset=HET_JOB_OFFSET",
                "NTPerCore=NTASKS_PER_CORE",
                "NTPerSocket=NTASKS_PER_SOCKET",
                "ResizeTime=RESIZE_TIME",
                "tres-bind=TRES_BIND",
                "tres-freq=TRES_FREQ",
                "tres-per-socket=TRES_PER_SOCKET");
        addUnused(
                "0",
                "BoardsPerNode=BOARDS_PER_NODE",
                "%O Contiguous=CONTIGUOUS",
                "NTPerBoard=NTASKS_PER_BOARD",
                "Reboot=REBOOT",
                "ReqSwitch=REQ_SWITCH",
                "SPerBoard=SOCKETS_PER_BOARD");
        // The last title is misspelt as Slurm misspells it.
        addUnused(
                "NA",
                "Origin=ORIGIN",
                "OriginRaw=ORIGIN_RAW",
                "SiblingsActive=ACTIVE_SIBLINGS",
                "SiblingsActiveRaw=ACTIVE_SIBLINGS_RAW",
                "SiblingsViable=VIABLE_SIBLINGS",
                "SiblingsViableRaw=VIALBLE_SIBLINGS_RAW");
        addUnused("0:00", "DelayBoot=DELAY_BOOT", "Wait4Switch=WAIT4SWITCH");
        addUnused("NotSet", "Profile=PROFILE");
        addUnused("", "%s SelectJobInfo=");
    }

    /** Each field is its keys and its title, with "=" between them. */
    private void addUnused(String shown, String... fields) {
        for (String field : fields) {
            int equals = field.indexOf('=');
            columns.addFixed(field.substring(0, equals), field.substring(equals + 1), shown);
        }
    }

    private void add(String keys, String title, Function<Job, ?> value) {
        columns.add(keys, title, row -> value.apply(row.job()));
    }

    private void addSize(String keys, String title, Function<Job, Memory> size) {
        columns.add(
                keys,
                Column.<QueueRow>of(title, row -> row.style().units().memory(size.apply(row.job())))
                        .sortedBy(row -> size.apply(row.job()).mebibytes()));
    }

    private void addGres(String keys, String title, Function<Resources, Optional<String>> gres) {
        add(keys, title, job -> gres.apply(job.request().resources()).orElse(NOT_APPLICABLE));
    }

    /** Slurm fills in the default name, and leaves the user's own patterns as they are. */
    private static Optional<String> file(Job job, Function<Request.Streams, String> stream) {
        return Optional.ofNullable(job.request().streams())
                .map(stream)
                .map(pattern -> pattern.equals("slurm-%j.out")
                        ? pattern.replace("%j", job.id().toString())
                        : pattern)
                .map(pattern -> PathNames.resolve(job.request().folder(), pattern));
    }
}
