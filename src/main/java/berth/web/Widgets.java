package berth.web;

import berth.model.Text;
import berth.slurm.Times;
import berth.view.Html;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** The pieces that pages are made of. portal.css has their looks. */
public final class Widgets {
    /** A name in the style sheets. It only ever repeats what the words say. */
    public enum Tone {
        GOOD,
        BUSY,
        WARN,
        BAD,
        QUIET;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** For what is unknown, which is never shown as zero. */
    public static final Html UNKNOWN = Html.of("<span class=\"dim\">–</span>");

    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT);
    private static final DateTimeFormatter DATE = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT);

    private Widgets() {}

    public static Html heading(String title, Html beside) {
        return Html.of("<div class=\"heading\"><h1>%s</h1>%s</div>\n", title, beside);
    }

    public static Html card(String title, Html beside, Html body) {
        return Html.of("<section class=\"card\"><header><h2>%s</h2>%s</header>%s</section>\n", title, beside, body);
    }

    public static Html empty(String title, String advice, Html action) {
        return Html.of("<div class=\"empty\"><h2>%s</h2>%s%s</div>", title, paragraphs(advice), action);
    }

    public static Html notice(Tone tone, String message) {
        return Html.of("<div class=\"notice %s\">%s</div>", tone, paragraphs(message));
    }

    /** Why a page may lack something. */
    public static Html remarks(List<String> notes) {
        return Html.each(notes, note -> Html.of("<p class=\"remark\">%s</p>", prose(note)));
    }

    public static Html badge(Tone tone, String text) {
        return Html.of("<span class=\"badge %s\">%s</span>", tone, text);
    }

    public static Html paragraphs(String message) {
        return Html.each(message.lines().toList(), line -> Html.of("<p>%s</p>\n", prose(line)));
    }

    /** One of berth's messages, which put commands between backquotes. */
    public static Html prose(String line) {
        List<String> parts = Text.split(line, '`');
        return parts.size() % 2 == 0
                ? Html.of("%s", line)
                : Html.all(IntStream.range(0, parts.size())
                        .mapToObj(index -> Html.of(index % 2 == 0 ? "%s" : "<code>%s</code>", parts.get(index)))
                        .toList());
    }

    /** A bar that is filled to a part from 0 to 1. The content policy allows no inline style, so it is a drawing. */
    public static Html meter(double part, Tone tone) {
        return Html.of(
                "<svg class=\"meter %s\" aria-hidden=\"true\"><rect height=\"100%%\" width=\"%s%%\"/></svg>",
                tone, Math.round(100 * Math.clamp(part, 0, 1)));
    }

    /** Today's without its date. */
    public static Html moment(Instant time, ZoneId zone) {
        ZonedDateTime local = time.atZone(zone);
        boolean today = local.toLocalDate().equals(LocalDate.now(zone));
        return Html.of(
                "<time datetime=\"%s\" title=\"%s (%s)\">%s</time>",
                time, Times.date(time, zone), zone, (today ? TIME : DATE).format(local));
    }

    /** One of a row of links, of which one is in force. */
    public static Html tab(String title, Link link, boolean current) {
        return Html.of("<a href=\"%s\" aria-current=\"%s\">%s</a>", link, current, title);
    }

    public static Html option(String value, String label, String chosen) {
        return Html.of("<option value=\"%s\"%s>%s</option>", value, value.equals(chosen) ? " selected" : "", label);
    }
}
