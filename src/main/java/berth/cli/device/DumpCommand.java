package berth.cli.device;

import static java.util.Objects.requireNonNullElse;

import berth.device.Metric;
import berth.model.Problem;
import berth.model.Text;
import berth.view.device.Gauge;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** Its short options are those of xpumcli's dump. */
@Command(
        name = "dump",
        usageHelpWidth = 100,
        abbreviateSynopsis = true,
        description = "Print chosen metrics as CSV, at an interval.")
@SuppressWarnings("NullAway.Init")
final class DumpCommand implements Runnable {
    private static final List<String> USUAL_METRICS =
            List.of("utilisation", "power", "frequency", "temperature", "memory_used");
    private static final double SHORTEST_INTERVAL = 0.1;
    private static final double LONGEST_INTERVAL = 86_400;

    @ParentCommand
    DeviceCommand device;

    @Mixin
    Selection selection;

    @Option(
            names = {"-d", "--device"},
            paramLabel = "DEVICE",
            description = "The same as naming it without -d.")
    List<String> moreNames = new ArrayList<>();

    @Option(
            names = {"-m", "--metrics"},
            split = ",",
            paramLabel = "METRIC",
            description = "Names, xpumcli's numbers from 0 to 36, or \"all\". The default is 0,1,2,3,18.")
    List<String> metrics = new ArrayList<>();

    @Option(
            names = {"-t", "--tiles"},
            split = ",",
            paramLabel = "TILE",
            description = "A row for each of these tiles, or for \"all\", and not for the whole device.")
    List<String> tiles = new ArrayList<>();

    @Option(
            names = {"-i", "--interval"},
            paramLabel = "SECONDS",
            description = "From 0.1 on. The default is 1.")
    @Nullable
    Double seconds;

    @Option(
            names = {"-n", "--count"},
            paramLabel = "ROUNDS",
            description = "Stop after so many. The default is never, or 1 with --json.")
    @Nullable
    Long count;

    @Option(names = "--list-metrics", description = "Show the metrics' names and numbers.")
    boolean listMetrics;

    @Override
    public void run() {
        DeviceQuery query = device.queryOfCommand(selection);
        List<String> names =
                Stream.concat(selection.names.stream(), moreNames.stream()).toList();
        if (!listMetrics) {
            dump(query, names);
        } else if (names.isEmpty() && metrics.isEmpty() && tiles.isEmpty() && seconds == null && count == null) {
            query.print(new MetricsView(), selection.json);
        } else {
            throw new Problem("--list-metrics dumps nothing, so give it no other option but --json");
        }
    }

    private void dump(DeviceQuery query, List<String> names) {
        List<Gauge> gauges = Gauge.named(metrics.isEmpty() ? USUAL_METRICS : metrics);
        Set<Metric> wanted =
                gauges.stream().flatMap(gauge -> gauge.sources().stream()).collect(Collectors.toSet());
        Duration interval = interval();
        long rounds = rounds();
        ChosenDevices chosen = query.begin(names, wanted);
        if (chosen.devices().isEmpty()) {
            throw new Problem("there is nothing to dump");
        }
        var table = new DumpRows(chosen, names.isEmpty(), gauges, tileNumbers(chosen));
        var dump = new Dump(query, table, wanted, chosen.survey());
        if (selection.json) {
            dump.asJson(interval, rounds);
        } else {
            dump.asCsv(interval, rounds);
        }
    }

    private Duration interval() {
        double given = requireNonNullElse(seconds, 1.0);
        if (!(given >= SHORTEST_INTERVAL && given <= LONGEST_INTERVAL)) {
            throw new Problem("--interval must be from 0.1 to 86400 seconds");
        }
        return Duration.ofNanos(Math.round(given * 1e9));
    }

    private long rounds() {
        if (count != null && count < 1) {
            throw new Problem("--count must be 1 or more; leave it out to go on until Ctrl-C");
        }
        return requireNonNullElse(count, selection.json ? 1 : Long.MAX_VALUE);
    }

    private List<Integer> tileNumbers(ChosenDevices chosen) {
        int most = chosen.devices().stream()
                .mapToInt(entry -> entry.card().device().tiles())
                .max()
                .orElseThrow();
        var numbers = new TreeSet<Integer>();
        for (String tile : tiles) {
            if (tile.equals("all") || tile.equals("-1")) {
                IntStream.range(0, most).forEach(numbers::add);
            } else if (tile.matches("\\d{1,4}") && Integer.parseInt(tile) < most) {
                numbers.add(Integer.parseInt(tile));
            } else {
                throw new Problem("no chosen device has a tile '%s'; %s"
                        .formatted(
                                Text.printable(tile),
                                most == 1 ? "leave out --tiles" : "choose from 0-" + (most - 1) + ", or all"));
            }
        }
        return List.copyOf(numbers);
    }
}
