package berth.cli.device;

import static java.util.stream.Collectors.joining;

import berth.cli.Console;
import berth.cli.device.DumpRows.Row;
import berth.device.Metric;
import berth.engine.Survey;
import berth.model.Problem;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Takes round after round of samples, and prints them. {@code first} only chose the devices, and started the rates. */
record Dump(DeviceQuery query, DumpRows table, Set<Metric> metrics, Survey first) {
    private static final long MOST_JSON_ROWS = 10_000;

    /** A rate is known only once its counter has been read twice. */
    private static final int ROUNDS_TO_HEAR_OF_A_METRIC = 2;

    record Document(boolean simulated, List<Row> samples, List<String> notes) {}

    /** A round is one write, so Ctrl-C leaves no half row. */
    void asCsv(Duration interval, long rounds) {
        ZoneId zone = query.zone();
        Console console = query.console();

        if (console.offer(table.csvTitles())) {
            repeat(
                    interval,
                    rounds,
                    rows -> console.offer(
                            rows.stream().map(row -> table.csv(row, zone)).collect(joining())));
        }
    }

    /** One object, after the last round. */
    void asJson(Duration interval, long rounds) {
        long mostRounds = Math.max(1, MOST_JSON_ROWS / table.sample(first).size());
        if (rounds > mostRounds) {
            throw new Problem("--json holds its rows until the end, and has room for %d rounds; for more, use CSV"
                    .formatted(mostRounds));
        }
        var samples = new ArrayList<Row>();
        repeat(interval, rounds, samples::addAll);
        query.console().printJson(new Document(first.simulated(), samples, first.notes()));
    }

    /** {@code reader} says whether it wants more. */
    private void repeat(Duration interval, long rounds, Predicate<List<Row>> reader) {
        var ticker = new Ticker(interval);
        boolean warnedOfPace = false;
        for (long round = 1; reader.test(table.sample(query.survey(metrics))); round++) {
            if (round == Math.min(rounds, ROUNDS_TO_HEAR_OF_A_METRIC)) {
                warnOfEmptyColumns();
            }
            if (round == rounds) {
                return;
            }
            if (ticker.await() > 0 && !warnedOfPace) {
                query.console().warn("a round took longer than the interval, so some are left out");
                warnedOfPace = true;
            }
        }
    }

    private void warnOfEmptyColumns() {
        List<String> unreported = table.unreported();
        if (first.simulated()) {
            query.console().warn("simulated devices have no readings");
        } else if (!unreported.isEmpty()) {
            query.console().warn("no chosen device reports " + String.join(", ", unreported));
        }
    }
}
