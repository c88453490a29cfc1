package berth.cluster;

import berth.engine.Overview;
import berth.model.Gpus;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Memory;
import berth.model.Request;
import berth.model.Text;
import berth.model.TimeLimit;
import berth.slurm.Tres;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One line of squeue: a job, a part of a heterogeneous one, or the tasks of an array that wait together. */
public record QueueRow(Table.Row row) {
    /** What every such line has, for a {@link Table}. */
    public static final String FIELDS = """
            JobID ArrayJobID ArrayTaskID State Reason Dependency SubmitTime StartTime TimeLimit PriorityLong Partition
            NodeList NumNodes tres-alloc tres-per-node UserName Name
            """;

    private static final Set<String> NOTHING = Set.of("", "N/A", "(null)");

    /** "gres:gpu:a100:4" until 23.02; later "gres/gpu:a100:4" or "gres/gpu:a100=4". */
    private static final Pattern GRES = Pattern.compile("(?:gres[:/])?(\\w+)(?::(.+?))??(?:[:=](\\d{1,9}))?");

    /** Without {@code --all}, squeue leaves out the jobs of a hidden partition, even the user's own. */
    public static List<String> question(Table table, String... filters) {
        return Stream.concat(
                        Stream.of("squeue", "--all", "--noheader", "--noconvert", table.forSqueue()),
                        Stream.of(filters))
                .toList();
    }

    public static List<QueueRow> read(Table table, String output) {
        return table.read(output).stream()
                .filter(row -> row.number("JobID").isPresent()
                        && row.number("ArrayJobID").isPresent())
                .map(QueueRow::new)
                .toList();
    }

    public JobId id() {
        return new JobId(row.number("JobID").orElseThrow());
    }

    /** Its array's id, or else its own. */
    public JobId family() {
        return new JobId(row.number("ArrayJobID").orElseThrow());
    }

    public Optional<Request.Array> tasks() {
        return value("ArrayTaskID").flatMap(Values::tasks);
    }

    /** How many jobs it stands for. */
    public int size() {
        return tasks().map(tasks -> tasks.indices().size()).orElse(1);
    }

    /** Names these tasks and no others. */
    public JobRef ref() {
        return tasks().map(tasks -> new JobRef(family(), tasks.indices())).orElseGet(() -> JobRef.of(id()));
    }

    /** "12", "12_3" or "12_[4-9%2]". */
    public String label() {
        return value("ArrayTaskID")
                .map(tasks -> family() + "_" + (row.number("ArrayTaskID").isPresent() ? tasks : "[" + tasks + "]"))
                .orElseGet(() -> id().toString());
    }

    public JobState state() {
        return Values.state(row.text("State"));
    }

    /** In Slurm's words. Where it gives none, the state stands in, as for a job that is suspended. */
    public String reason() {
        return row.text("Reason").equals("None") ? row.text("State") : row.text("Reason");
    }

    public long priority() {
        return row.number("PriorityLong").orElse(0L);
    }

    public TimeLimit limit() {
        return Values.limit(row.text("TimeLimit")).orElse(TimeLimit.UNLIMITED);
    }

    public int nodeCount() {
        return Math.max(1, count("NumNodes"));
    }

    /** Zero where Slurm gives none. */
    public int count(String field) {
        return Math.clamp(row.number(field).orElse(0L), 0, Integer.MAX_VALUE);
    }

    public Optional<String> value(String field) {
        return Optional.of(row.text(field)).filter(text -> !NOTHING.contains(text));
    }

    /** What a field such as tres-per-node has of "gpu" or "shard". */
    public Optional<Gpus> gres(String field, String name) {
        return value(field).stream()
                .flatMap(list -> Text.words(list, ',').stream())
                .map(GRES::matcher)
                .filter(item -> item.matches() && item.group(1).equals(name))
                .map(QueueRow::gpus)
                .filter(gpus -> gpus.count() > 0)
                .findFirst();
    }

    /** Slurm totals GPUs and shards only where the site accounts for them. */
    public Overview.Size resources() {
        Tres total = Values.tres(row.text("tres-alloc"));
        return new Overview.Size(
                total.cpus(),
                total.memory().equals(Memory.NONE) ? null : total.memory(),
                Math.max(total.gpus(), onAllNodes("gpu")),
                onAllNodes("shard"));
    }

    private long onAllNodes(String gres) {
        return (long) nodeCount() * gres("tres-per-node", gres).map(Gpus::count).orElse(0);
    }

    private static Gpus gpus(Matcher item) {
        return new Gpus(item.group(3) == null ? 1 : Integer.parseInt(item.group(3)), item.group(2));
    }
}
