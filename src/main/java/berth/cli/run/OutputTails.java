package berth.cli.run;

import berth.cli.Console;
import berth.cli.Terminal;
import berth.engine.Engine;
import berth.engine.JobStatus;
import berth.engine.Order;
import berth.engine.Piece;
import berth.engine.Venue;
import berth.model.PathNames;
import berth.slurm.FilePattern;
import berth.slurm.option.Arguments;
import java.io.OutputStream;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The files that a job or an array's tasks write, and where in each the job's own output begins. */
final class OutputTails {
    private final Engine engine;
    private final Console console;
    private final boolean appends;
    private final Map<String, Piece> earlier;
    private final Map<String, OutputTail> byPath = new HashMap<>();

    private OutputTails(Engine engine, Console console, boolean appends, Map<String, Piece> earlier) {
        this.engine = engine;
        this.console = console;
        this.appends = appends;
        this.earlier = earlier;
    }

    static OutputTails fromTheStart(Engine engine, Console console) {
        return new OutputTails(engine, console, false, Map.of());
    }

    /** Call before the submit. A file whose name holds the job's id cannot exist yet, and is not looked for. */
    static OutputTails forOrder(Venue venue, Console console, Order order) {
        Engine engine = venue.engine();
        Arguments options = order.inForce();
        String folder = order.caller().absolute(options.value("chdir").orElse("."));
        List<String> operands = order.given().operands();
        String usualName =
                !operands.isEmpty() ? PathNames.nameOf(operands.getFirst()) : options.has("wrap") ? "wrap" : "sbatch";
        // Looking the user up takes a while, and most jobs name no file.
        Supplier<FilePattern.Fields> fields = () -> new FilePattern.Fields(
                folder,
                options.value("job-name").orElse(usualName),
                venue.host().user().name(),
                "%j",
                "%A",
                null,
                "%N");
        var earlier = new HashMap<String, Piece>();
        for (String stream : List.of("output", "error")) {
            options.value(stream)
                    .map(pattern -> FilePattern.expand(pattern, fields.get()))
                    .ifPresent(path -> earlier.put(path, engine.output(path, 0, 0)));
        }
        boolean appends = options.value("open-mode")
                .filter(mode -> mode.matches("(?i)a.*"))
                .isPresent();
        return new OutputTails(engine, console, appends, earlier);
    }

    List<OutputTail> of(JobStatus.Output output) {
        OutputTail out = tail(output.out(), console.output(), output.since());
        return output.error().equals(output.out())
                ? List.of(out)
                : List.of(out, tail(output.error(), console.errors(), output.since()));
    }

    boolean appends() {
        return appends;
    }

    /** A job that is requeued empties its files again, unless it appends. A tail may have seen that already. */
    void beginAnotherRun() {
        if (!appends) {
            byPath.values().removeIf(tail -> !tail.takeRewound());
        }
    }

    /** So that what berth says next has a line of its own. */
    void endLine(List<OutputTail> tails) {
        if (tails.stream().anyMatch(OutputTail::endedMidLine) && Terminal.outputAndErrorsMix()) {
            console.prompt("\n");
        }
    }

    private OutputTail tail(String path, OutputStream destination, Instant since) {
        Piece before = earlier.getOrDefault(path, Piece.NONE);
        return byPath.computeIfAbsent(
                path,
                _ -> new OutputTail(
                        engine,
                        path,
                        destination,
                        appends ? before.fileSize() : 0,
                        piece -> !piece.modified().isBefore(since) && !piece.isOfSameVersionAs(before)));
    }
}
