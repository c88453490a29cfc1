package berth.sweep.tree;

import static java.util.stream.Collectors.joining;

import berth.engine.Host;
import berth.engine.Lineage;
import berth.engine.Venue;
import berth.model.JobRef;
import berth.model.Problem;
import berth.model.Text;
import berth.slurm.JobRefs;
import berth.sweep.JobNames;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which code a job ran. It is also the "tree" of {@code why} and {@code report} in JSON.
 *
 * @param commit at submit; null before the first
 * @param edited whether the code, tracked or not, differed from it then
 * @param changedFiles between the submit and a start; null if the job does not look, or the record is gone
 * @param changedFor the job or tasks that started among those changes
 */
public record Provenance(
        @Nullable String commit,
        boolean edited,
        boolean snapshot,
        @Nullable List<String> changedFiles,
        List<String> changedFor) {
    private static final int SHORT_COMMIT = 10;
    private static final int MOST_NAMED = 5;
    private static final int MOST_STATES_READ = 50;
    private static final int LARGEST_LISTING = 8 << 20;

    /** A start that found other files. tree.sh names it. */
    private record Start(String id, String name, String listing) {
        boolean isOf(JobRef job) {
            return (job.tasks() == null && id.equals(job.id().toString()))
                    || JobRefs.parse(name)
                            .filter(own -> own.id().equals(job.id()))
                            .filter(own -> job.tasks() == null
                                    || (own.tasks() != null
                                            && job.tasks().contains(own.tasks().first())))
                            .isPresent();
        }
    }

    /** Empty for a job that was not submitted from a work tree, or whose recipe is not to be had. */
    public static Optional<Provenance> of(Venue venue, JobRef job) {
        try {
            return venue.engine()
                    .lineage(job.id())
                    .flatMap(lineage ->
                            Optional.ofNullable(lineage.tree()).map(tree -> of(lineage, tree, venue.host(), job)));
        } catch (Problem notToBeHad) {
            return Optional.empty();
        }
    }

    private static Provenance of(Lineage lineage, Lineage.Tree tree, Host host, JobRef job) {
        String record = tree.record();
        if (record == null || host.inspect(record).kind() != Host.Status.Kind.FOLDER) {
            boolean snapshot = lineage.copy() != null;
            return new Provenance(tree.commit(), tree.edited(), snapshot, snapshot ? List.of() : null, List.of());
        }
        List<Start> starts = host.list(record + "/" + lineage.key()).stream()
                .map(name -> Text.split(name, '.'))
                .filter(parts -> parts.size() == 3)
                .map(parts -> new Start(parts.get(0), parts.get(1), record + "/" + parts.get(2) + ".found"))
                .filter(start -> start.isOf(job))
                .toList();
        List<String> files = starts.isEmpty() ? List.of() : changedFiles(host, record + "/submitted", starts);
        List<String> names = starts.stream()
                .map(Start::name)
                .distinct()
                .sorted(JobNames.IN_ORDER)
                .toList();
        return new Provenance(tree.commit(), tree.edited(), false, files, files.isEmpty() ? List.of() : names);
    }

    /** A listing's lines are a checksum or a time, a size, and a name. */
    private static List<String> changedFiles(Host host, String submitted, List<Start> starts) {
        Stream<String> found = starts.stream().map(Start::listing).distinct().limit(MOST_STATES_READ);
        Map<String, byte[]> listings =
                host.readAll(Stream.concat(Stream.of(submitted), found).toList(), LARGEST_LISTING);
        Set<String> before = lines(listings.getOrDefault(submitted, new byte[0]));
        var changed = new TreeSet<String>();
        for (byte[] listing : listings.values()) {
            Set<String> after = lines(listing);
            Stream.concat(before.stream(), after.stream())
                    .filter(line -> before.contains(line) != after.contains(line))
                    .forEach(line -> changed.add(line.substring(line.indexOf(" ./") + " ./".length())));
        }
        return List.copyOf(changed);
    }

    private static Set<String> lines(byte[] listing) {
        return new HashSet<>(Text.words(Text.decode(listing), '\n').stream()
                .filter(line -> line.contains(" ./"))
                .toList());
    }

    public List<String> sentences() {
        String state = commit == null
                ? "before the first commit"
                : "at commit " + commit.substring(0, Math.min(commit.length(), SHORT_COMMIT))
                        + (edited ? ", with uncommitted changes" : "");
        var sentences =
                new ArrayList<>(List.of("submitted " + state + (snapshot ? "; it has a snapshot of that tree" : "")));
        if (changedFiles == null) {
            sentences.add("whether the tree changed before it started is not known");
        } else if (!changedFiles.isEmpty()) {
            String whose = changedFor.getFirst().contains("_")
                    ? " of " + Text.count(changedFor.size(), "task") + " (" + some(changedFor) + ")"
                    : "";
            sentences.add("the tree changed between submit and start" + whose + ": " + some(changedFiles));
            sentences.add("berth run --snapshot runs the files as they were at submit");
        }
        return sentences;
    }

    private static String some(List<String> names) {
        return names.stream().limit(MOST_NAMED).map(Text::printable).collect(joining(", "))
                + (names.size() > MOST_NAMED ? " and " + (names.size() - MOST_NAMED) + " more" : "");
    }
}
