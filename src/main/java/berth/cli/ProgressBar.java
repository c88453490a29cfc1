package berth.cli;

import static java.util.stream.Collectors.joining;

import berth.device.Quantities;
import berth.model.Caller;
import berth.sweep.Census;
import berth.view.text.Screen;
import java.time.Duration;
import java.time.Instant;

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

    void show(Census census) {
        String counts = census.counts().entrySet().stream()
                .map(count -> count.getValue() + " " + count.getKey())
                .collect(joining(", "));
        String words = census.done() + "/" + census.total()
                + census.timeLeft()
                        .map(left -> ", about " + Quantities.briefDuration(left) + " left")
                        .orElse("")
                + ": " + counts;
        if (isLive()) {
            draw(census, words);
        } else if (!counts.equals(logged)
                && census.done() < census.total()
                && Instant.now().isAfter(nextLine)) {
            console.say(bar(census, CELLS, Screen.PLAIN) + words);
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
    private void draw(Census census, String words) {
        Screen screen = Screen.of(caller);
        int columns = (screen.width() == Screen.UNLIMITED ? USUAL_COLUMNS : screen.width()) - 1;
        int cells = Math.clamp(columns - words.length() - "[] ".length(), FEWEST_CELLS, CELLS);
        String line = screen.clip(bar(census, cells, screen) + words, columns);
        if (!line.equals(drawn)) {
            console.prompt(ERASE_LINE + line);
            drawn = line;
        }
    }

    private static String bar(Census census, int cells, Screen screen) {
        int full = (int) ((long) cells * census.done() / Math.max(1, census.total()));
        return "[" + (screen.unicode() ? "█" : "#").repeat(full) + (screen.unicode() ? "░" : ".").repeat(cells - full)
                + "] ";
    }
}
