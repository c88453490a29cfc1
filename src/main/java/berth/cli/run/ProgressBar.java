package berth.cli.run;

import berth.cli.Console;
import berth.device.Quantities;
import berth.model.Caller;
import berth.model.JobState;
import berth.sweep.ArrayProgress;
import berth.view.text.Screen;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;

/** How far an array has come: one line that is redrawn on a terminal, and a line now and then in a log. */
final class ProgressBar {
    private static final String ERASE_LINE = "\r\033[K";
    private static final int CELLS = 20;
    private static final int FEWEST_CELLS = 5;
    private static final int USUAL_COLUMNS = 80;
    private static final Duration BETWEEN_LINES = Duration.ofSeconds(30);

    private final Console console;
    private final Caller caller;
    private String drawn = "";
    private String logged = "";
    private Instant nextLine = Instant.EPOCH;

    ProgressBar(Console console, Caller caller) {
        this.console = console;
        this.caller = caller;
    }

    boolean isLive() {
        return caller.terminals().error()
                && !caller.variable("TERM").orElse("dumb").equals("dumb");
    }

    void show(ArrayProgress census) {
        String counts = census.inWords(_ -> true);
        if (isLive()) {
            draw(census);
        } else if (!counts.equals(logged)
                && census.done() < census.total()
                && Instant.now().isAfter(nextLine)) {
            console.say(bar(census, CELLS, Screen.PLAIN) + words(census, Integer.MAX_VALUE));
            logged = counts;
            nextLine = Instant.now().plus(BETWEEN_LINES);
        }
    }

    /** Before anything else is written. The next {@link #show} brings it back. */
    void erase() {
        if (!drawn.isEmpty()) {
            console.prompt(ERASE_LINE);
            drawn = "";
        }
    }

    /** It stops short of the last column, since a line that has wrapped cannot be erased. */
    private void draw(ArrayProgress census) {
        Screen screen = Screen.of(caller);
        int columns = (screen.width() == Screen.UNLIMITED ? USUAL_COLUMNS : screen.width()) - 1;
        String words = words(census, columns - FEWEST_CELLS - "[] ".length());
        int cells = Math.clamp(columns - words.length() - "[] ".length(), FEWEST_CELLS, CELLS);
        String line = screen.clip(bar(census, cells, screen) + words, columns);
        if (!line.equals(drawn)) {
            console.prompt(ERASE_LINE + line);
            drawn = line;
        }
    }

    /** What does not fit goes in order of its worth, so the failures stay. */
    static String words(ArrayProgress census, int room) {
        String done = census.done() + "/" + census.total();
        String timed = done
                + census.timeLeft()
                        .map(left -> ", about " + Quantities.briefDuration(left) + " left")
                        .orElse("");
        String failures = census.inWords(state -> state.isFinal() && state != JobState.COMPLETED);
        return Stream.of(
                        joined(timed, census.inWords(_ -> true)),
                        joined(
                                timed,
                                census.inWords(state -> state != JobState.PENDING && state != JobState.COMPLETED)),
                        joined(timed, failures))
                .filter(words -> words.length() <= room)
                .findFirst()
                .orElse(joined(done, failures));
    }

    private static String joined(String progress, String counts) {
        return counts.isEmpty() ? progress : progress + ": " + counts;
    }

    private static String bar(ArrayProgress census, int cells, Screen screen) {
        int full = (int) ((long) cells * census.done() / Math.max(1, census.total()));
        return "[" + (screen.unicode() ? "█" : "#").repeat(full) + (screen.unicode() ? "░" : ".").repeat(cells - full)
                + "] ";
    }
}
