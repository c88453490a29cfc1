package berth.sweep.tree;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.summingLong;

import berth.device.Quantities;
import berth.model.Memory;
import berth.model.Problem;
import berth.model.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/**
 * What a snapshot may hold.
 *
 * @param repeat whether it is for a job that runs again, which its own earlier results must not keep from running
 */
public record SnapshotLimit(Memory limit, boolean repeat, Consumer<String> warnings) {
    private static final int MOST_FILES = 20_000;
    private static final int MOST_NAMED = 3;

    record File(long bytes, String name) {
        static File of(String line) {
            int gap = line.indexOf(' ');
            return new File(Long.parseLong(line.substring(0, gap)), line.substring(gap + 1));
        }

        /** The project's own file or folder that it is, or lies in. */
        String top() {
            return Text.split(name, '/').get(1);
        }
    }

    /** The files to copy. The job reaches any others through links, as it does those that git ignores. */
    List<File> admit(List<File> files, List<String> tracked) {
        List<File> admitted = repeat ? fitting(files, Set.copyOf(tracked)) : files;
        checkSize(admitted);
        return admitted;
    }

    /** All that are tracked, and the others from the smallest up, since code is small. */
    private List<File> fitting(List<File> files, Set<String> tracked) {
        var ordered = new ArrayList<>(files);
        ordered.sort(Comparator.comparing((File file) -> !tracked.contains(file.name()))
                .thenComparingLong(File::bytes));
        long bytes = 0;
        for (int count = 0; count < ordered.size(); count++) {
            File file = ordered.get(count);
            bytes += file.bytes();
            if (!tracked.contains(file.name()) && (bytes > limit.bytes() || count >= MOST_FILES)) {
                warnings.accept(
                        "the snapshot has no room for %s, so the job uses the project's own: %s\nlist results in .gitignore"
                                .formatted(
                                        Text.count(ordered.size() - count, "untracked file"),
                                        largest(ordered.subList(count, ordered.size()))));
                return ordered.subList(0, count);
            }
        }
        return files;
    }

    private void checkSize(List<File> files) {
        long bytes = files.stream().mapToLong(File::bytes).sum();
        if (bytes > limit.bytes()) {
            throw new Problem(
                    "it would hold %s, and the limit is %s\nthe largest: %s\nlist data in .gitignore, where jobs still reach it, or raise the limit: --snapshot=%dM"
                            .formatted(Quantities.bytes(bytes), limit, largest(files), Math.ceilDiv(bytes, 1 << 20)));
        }
        if (files.size() > MOST_FILES) {
            throw new Problem(
                    "it would hold %d files, and the limit is %d\nthe most: %s\nlist data in .gitignore, where jobs still reach it"
                            .formatted(
                                    files.size(),
                                    MOST_FILES,
                                    largest(
                                            files.stream().collect(groupingBy(File::top, summingLong(_ -> 1))),
                                            Long::toString)));
        }
    }

    private static String largest(List<File> files) {
        return largest(files.stream().collect(groupingBy(File::top, summingLong(File::bytes))), Quantities::bytes);
    }

    private static String largest(Map<String, Long> amounts, LongFunction<String> words) {
        return amounts.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(MOST_NAMED)
                .map(top -> Text.shownWord(top.getKey()) + " (" + words.apply(top.getValue()) + ")")
                .collect(joining(", "));
    }
}
