package berth.cli.top;

import berth.cli.run.ExitStatus;
import berth.engine.Engine;
import berth.engine.Overview;
import berth.engine.Survey;
import berth.model.Problem;
import berth.os.Libc;
import berth.os.RawMode;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.jline.utils.Signals;
import org.jspecify.annotations.Nullable;

/** Takes events one at a time, and draws when it has caught up with them. */
final class LiveView {
    private static final Duration TICK = Duration.ofMillis(500);
    private static final Duration REMARK_STAYS = Duration.ofSeconds(5);
    private static final int SIGHUP = 1;
    private static final int SIGINT = 2;

    /** Bounded, so that the feeds rest while a terminal takes no output. */
    private final BlockingQueue<Event> events = new LinkedBlockingQueue<>(8);

    private final Canvas canvas;
    private final Feeds feeds;
    private Scene scene;
    private Area area;

    /** Null while the screen holds nothing that can be relied on. */
    private @Nullable Scene drawn;

    private Instant remarked = Instant.EPOCH;

    LiveView(Engine engine, Canvas canvas, Scene initial) {
        this.canvas = canvas;
        this.feeds = new Feeds(engine, this::post);
        this.scene = initial;
        this.area = canvas.area();
    }

    /** Returns the exit status. However it ends, the terminal is as it was. */
    int run(Survey.Scope scope) throws InterruptedException {
        listen();
        feeds.start(scope, scene.interval());
        try {
            try {
                return loop();
            } finally {
                canvas.giveBack();
            }
        } catch (IOException terminalGone) {
            return ExitStatus.afterSignal(SIGHUP);
        }
    }

    private void listen() {
        Map.of("HUP", SIGHUP, "INT", SIGINT, "TERM", Libc.SIGTERM)
                .forEach((name, number) -> Signals.register(name, () -> post(new Event.Signalled(number))));
        Signals.register("WINCH", () -> post(new Event.Disturbed()));
        Signals.register("CONT", () -> post(new Event.Disturbed()));
        listenForSuspension();
        Thread.ofPlatform().name("keys").daemon().start(() -> {
            try {
                while (true) {
                    post(new Event.Typed(canvas.keys()));
                }
            } catch (IOException | InterruptedException terminalGone) {
                post(new Event.Signalled(SIGHUP));
            }
        });
    }

    private void listenForSuspension() {
        Signals.register("TSTP", () -> post(new Event.Suspended()));
    }

    private int loop() throws IOException, InterruptedException {
        while (true) {
            if (events.isEmpty()) {
                draw();
            }
            Event event = events.poll(TICK.toMillis(), TimeUnit.MILLISECONDS);
            OptionalInt status = event == null ? OptionalInt.empty() : take(event);
            if (status.isPresent()) {
                return status.getAsInt();
            }
        }
    }

    private OptionalInt take(Event event) throws IOException {
        switch (event) {
            case Event.Typed(List<Key> keys) -> {
                return press(keys);
            }
            case Event.Signalled(int number) -> {
                return OptionalInt.of(ExitStatus.afterSignal(number));
            }
            case Event.Changed(UnaryOperator<Scene> change) -> become(change.apply(scene));
            case Event.Disturbed _ -> redraw();
            case Event.Suspended _ -> suspend();
            case Event.Failed(Throwable cause) ->
                throw cause instanceof Problem problem ? problem : new IllegalStateException(cause);
        }
        return OptionalInt.empty();
    }

    private OptionalInt press(List<Key> keys) throws IOException {
        for (Key key : keys) {
            Overview.Entry asked = scene.toCancel();
            if (key == Key.INTERRUPT) {
                return OptionalInt.of(ExitStatus.afterSignal(SIGINT));
            } else if (key == Key.QUIT && asked == null && scene.page() instanceof Page.Main) {
                return OptionalInt.of(0);
            } else if (key == Key.SUSPEND) {
                suspend();
            } else if (key == Key.REDRAW) {
                redraw();
            } else if (key == Key.YES && asked != null && drawn != null && asked.equals(drawn.toCancel())) {
                // Only a question that has been shown can be answered, so a pasted "accuracy" cancels nothing.
                become(scene.withToCancel(null)
                        .withRemark("cancelling job " + asked.status().name()));
                feeds.cancel(asked);
            } else {
                become(Controls.press(scene, key, area));
            }
        }
        return OptionalInt.empty();
    }

    private void become(Scene next) {
        if (!Objects.equals(next.remark(), scene.remark())) {
            remarked = Instant.now();
        }
        scene = next;
        feeds.serve(next);
    }

    private void suspend() throws IOException {
        canvas.giveBack();
        RawMode.suspendGroup();
        listenForSuspension();
        redraw();
    }

    private void redraw() {

        drawn = null;
    }

    private void draw() throws IOException {
        if (drawn == null || !canvas.area().equals(area)) {
            if (RawMode.inBackground()) {
                return;
            }
            canvas.take();
            area = canvas.area();
            drawn = null;
        }
        Instant now = Instant.now();
        scene = scene.withTrouble(feeds.trouble(now).orElse(null));
        if (now.isAfter(remarked.plus(REMARK_STAYS))) {
            scene = scene.withRemark(null);
        }

        if (!scene.equals(drawn)) {
            canvas.draw(new WholeScreen(scene, area).draw(), area);
            drawn = scene;
        }
    }

    private void post(Event event) {
        try {
            events.put(event);
        } catch (InterruptedException interrupted) {
            throw new IllegalStateException("nothing interrupts this thread", interrupted);
        }
    }
}
