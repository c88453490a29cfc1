package berth.slurm.option;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import berth.model.Mail;
import berth.model.Request;
import berth.model.Text;
import berth.slurm.Signals;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The options that ask to be told of something: {@code --signal} and {@code --mail-type}. */
public final class Notices {
    private static final Pattern SIGNAL = Pattern.compile("(?i)(?:(B|R|BR|RB):)?(\\w+)(?:@(\\d{0,5}))?");
    private static final int LONGEST_NOTICE_SECONDS = 65_535;
    private static final int USUAL_NOTICE_SECONDS = 60;
    private static final Set<Mail.Event> ALL = EnumSet.of(
            Mail.Event.BEGIN,
            Mail.Event.END,
            Mail.Event.FAIL,
            Mail.Event.REQUEUE,
            Mail.Event.INVALID_DEPEND,
            Mail.Event.STAGE_OUT);

    private Notices() {}

    /** "R:" concerns reservations that may overlap jobs, and berth's never do. */
    public static Request.Warning warning(String text) {
        Matcher parts = SIGNAL.matcher(text);
        Optional<Integer> signal = parts.matches() ? Signals.parse(parts.group(2)) : Optional.empty();
        int seconds = signal.isEmpty() || parts.group(3) == null
                ? USUAL_NOTICE_SECONDS
                : Integer.parseInt("0" + parts.group(3));
        if (signal.isEmpty() || seconds > LONGEST_NOTICE_SECONDS) {
            throw BadOption.invalid(
                    "--signal",
                    "give a signal and up to " + LONGEST_NOTICE_SECONDS
                            + " seconds, as in USR1@90; B:USR1@90 is for the batch shell");
        }
        boolean toBatchShell =
                requireNonNullElse(parts.group(1), "").toUpperCase(Locale.ROOT).contains("B");
        return new Request.Warning(signal.get(), Duration.ofSeconds(seconds), toBatchShell);
    }

    /** One value of {@code --mail-type}. As in Slurm, an unknown word is passed over if another is known. */
    public static Set<Mail.Event> mailEvents(String text, Consumer<String> warnings) {
        List<String> words = Text.words(text.toUpperCase(Locale.ROOT), ',');
        Set<Mail.Event> events = EnumSet.noneOf(Mail.Event.class);
        if (words.contains("NONE")) {
            return events;
        }
        for (String word : words) {
            Set<Mail.Event> named = word.equals("ALL")
                    ? ALL
                    : Stream.of(Mail.Event.values())
                            .filter(event -> event.name().equals(word))
                            .collect(Collectors.toSet());
            if (named.isEmpty()) {
                warnings.accept("--mail-type has no \"" + Text.printable(word) + "\", so that part has no effect");
            }
            events.addAll(named);
        }
        if (events.isEmpty()) {
            throw BadOption.invalid(
                    "--mail-type",
                    "give ALL, NONE, or some of "
                            + Stream.of(Mail.Event.values())
                                    .map(Mail.Event::name)
                                    .collect(joining(",")));
        }
        return events;
    }

    /** Unlike other options, every {@code --mail-type} counts. */
    static @Nullable Mail mail(Arguments options, Consumer<String> warnings) {
        Set<Mail.Event> events = EnumSet.noneOf(Mail.Event.class);
        options.values("mail-type").forEach(text -> events.addAll(mailEvents(text, warnings)));
        String to = options.name("mail-user").orElse(null);
        return events.isEmpty() ? null : new Mail(events, to);
    }
}
