package berth.slurm.option;

import static java.util.Objects.requireNonNullElse;

import berth.model.Binding;
import berth.model.Problem;
import berth.model.Text;
import berth.slurm.Counts;
import berth.slurm.ValueHelp;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a job says of sockets, cores and threads: by their own options, by {@code -B}, or by {@code --hint}. Each is the
 * least that a node must have.
 *
 * @param oneThreadPerCore whether the job leaves each core's other threads unused
 */
record CpuShape(
        @Nullable Integer sockets,
        @Nullable Integer cores,
        @Nullable Integer threads,
        boolean oneThreadPerCore) {
    private static final List<String> HINTS = List.of("compute_bound", "memory_bound", "multithread", "nomultithread");
    private static final List<String> ORDINALS = List.of("first", "second", "third");
    private static final List<Optional<Integer>> UNSAID = Collections.nCopies(ORDINALS.size(), Optional.empty());

    /** As in Slurm, a hint gives way to any of these. */
    private static final List<String> OVERRIDING_HINT =
            List.of("threads-per-core", "ntasks-per-core", "extra-node-info");

    static CpuShape of(Arguments options) {
        List<Optional<Integer>> levels =
                options.value("extra-node-info", CpuShape::levels).orElse(UNSAID);
        Integer threads = level(options, "threads-per-core", levels.get(2));
        Optional<String> hint = hint(options);
        if (hint.isPresent()) {
            threads = hint.get().equals("multithread") ? null : 1;
        }
        return new CpuShape(
                level(options, "sockets-per-node", levels.get(0)),
                level(options, "cores-per-socket", levels.get(1)),
                threads,
                Objects.equals(threads, 1) || givesEachTaskACore(options));
    }

    static Binding.Threads threadsOf(Arguments options) {
        return hint(options)
                .map(hint -> hint.equals("multithread")
                        ? Binding.Threads.SEPARATE
                        : hint.contains("nomultithread") ? Binding.Threads.FIRST_ONLY : Binding.Threads.TOGETHER)
                .orElseGet(() ->
                        Objects.equals(of(options).threads, 1) ? Binding.Threads.FIRST_ONLY : Binding.Threads.UNSAID);
    }

    /** The hint that is in force. */
    static Optional<String> hint(Arguments options) {
        Optional<String> hint = options.value("hint", CpuShape::checkedHint);
        boolean outranked = hint.isPresent()
                && OVERRIDING_HINT.stream()
                        .anyMatch(rival ->
                                options.has(rival) && (!options.fromVariable(rival) || options.fromVariable("hint")));
        return outranked ? Optional.empty() : hint;
    }

    long leastThreads() {
        return (long) requireNonNullElse(sockets, 1) * requireNonNullElse(cores, 1) * requireNonNullElse(threads, 1);
    }

    /** A task of several CPUs fills its cores anyway. */
    private static boolean givesEachTaskACore(Arguments options) {
        return Objects.equals(Counts.of(options, "ntasks-per-core"), 1)
                && requireNonNullElse(Counts.of(options, "cpus-per-task"), 1) == 1;
    }

    private static @Nullable Integer level(Arguments options, String name, Optional<Integer> byExtraInfo) {
        return Optional.ofNullable(Counts.of(options, name))
                .or(() -> byExtraInfo)
                .orElse(null);
    }

    /** "2:8:1", where a level may be "*", or a range whose start counts. */
    private static List<Optional<Integer>> levels(String text) {
        List<String> parts = Text.split(text + ":*:*", ':');
        return IntStream.range(0, ORDINALS.size())
                .mapToObj(i -> Optional.of(parts.get(i).replaceFirst("-\\d+$", ""))
                        .filter(part -> !part.equals("*") && !part.isEmpty())
                        .map(part -> Counts.positive(ORDINALS.get(i) + " arg of -B", part)))
                .toList();
    }

    private static String checkedHint(String text) {
        String hint = text.toLowerCase(Locale.ROOT);
        if (hint.equals("help")) {
            throw new ValueHelp("the hints are " + String.join(", ", HINTS), 1);
        }
        if (!HINTS.containsAll(Text.split(hint, ','))) {
            throw new Problem("unrecognized --hint argument \"%s\", see --hint=help\nthe hints are %s"
                    .formatted(Text.printable(text), String.join(", ", HINTS)));
        }
        return hint;
    }
}
