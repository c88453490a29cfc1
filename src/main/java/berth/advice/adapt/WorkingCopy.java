package berth.advice.adapt;

import berth.advice.check.Fix;
import berth.advice.check.Given;
import berth.advice.check.Place;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import berth.advice.check.site.Attempt;
import berth.advice.check.site.Remedy;
import berth.model.Caller;
import berth.model.Text;
import berth.slurm.option.Arguments;
import berth.slurm.option.JobOptions;
import berth.slurm.option.LenientOptions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;

/** The job as it is being adapted, and the list of what has changed. Every line of its script keeps its number. */
final class WorkingCopy {
    /** {@code line} is past the script's end for what is not in it. */
    private record Change(int line, String text) {}

    private final List<Change> changes = new ArrayList<>();
    private Subject subject;

    WorkingCopy(Subject original) {
        this.subject = original;
    }

    Subject subject() {
        return subject;
    }

    Attempt attempt() {
        return Attempt.of(subject).orElseThrow();
    }

    /** In the script's order. */
    List<String> changes() {
        return changes.stream()
                .sorted(Comparator.comparingInt(Change::line))
                .map(Change::text)
                .toList();
    }

    void apply(Remedy remedy, String cause) {
        remedy.values().forEach((option, value) -> {
            if (value.isEmpty()) {
                drop(option, cause);
            } else {
                set(option, value, cause);
            }
        });
    }

    /** From every place, or an earlier value would take over. */
    void drop(String option, String cause) {
        // The last first, so that the places of the others stay true.
        for (Given given : subject.given().reversed()) {
            if (given.name().equals(option)) {
                record(given.place(), "dropped " + Given.word(option, given.value()), cause);
                remove(given);
            }
        }
    }

    /** The edits may change no line's number. */
    void edit(Fix edits) {
        subject = subject.withText(edits.appliedTo(subject.text()));
    }

    void record(Place place, String what, String cause) {
        String change = what + ", since " + cause;
        changes.add(
                switch (place) {
                    case Span span -> {
                        int line = subject.lines().numberAt(span.start());
                        yield new Change(line, "line " + line + ": " + change);
                    }
                    case Place.Outside outside -> new Change(Integer.MAX_VALUE, outside.source() + ": " + change);
                    case Place.Whole _ -> new Change(Integer.MAX_VALUE, change);
                });
    }

    /** A new directive would move the lines below it, so a new option goes on the command line. */
    private void set(String option, String value, String cause) {
        Optional<Given> old = subject.option(option);
        if (old.filter(given -> given.value().equals(value)).isPresent()) {
            return;
        }
        String word = Given.word(option, value);
        record(
                subject.placeOf(option),
                old.map(given -> "changed " + Given.word(option, given.value()) + " to ")
                                .orElse("added ")
                        + word,
                cause);
        old.filter(given -> given.place() instanceof Span)
                .ifPresentOrElse(given -> edit(given.changedTo(value)), () -> override(option, value));
    }

    private void remove(Given given) {
        switch (given.removal()) {
            case Span span -> edit(Fix.replace(span, disabled(span)));
            case Place.Outside outside
            when outside.source().startsWith("$") -> unset(outside.source().substring(1));
            // Another scheduler's directive may stand for several options. To sbatch, an empty name is none.
            case Place.Outside outside when outside.source().startsWith("line ") -> override(given.name(), "");
            case Place.Outside _, Place.Whole _ ->
                subject = subject.withCommandLine(subject.commandLine().without(given.name()));
        }
    }

    /** A whole directive becomes a comment. */
    private String disabled(Span removal) {
        String text = removal.in(subject.text());
        return subject.lines().at(removal.start()).start() == removal.start()
                ? text.replaceAll("(?md)^", "#")
                : "\n#SBATCH".repeat(Text.split(text, '\n').size() - 1);
    }

    private void override(String option, String value) {
        Arguments one = LenientOptions.ofCommandLine(JobOptions.SBATCH, List.of("--" + option + "=" + value));
        subject = subject.withCommandLine(subject.commandLine().without(option).over(one));
    }

    private void unset(String variable) {
        Caller caller = subject.caller();
        var environment = new LinkedHashMap<>(caller.environment());
        environment.remove(variable);
        subject = subject.withCaller(new Caller(
                caller.arguments(),
                environment,
                caller.folder(),
                caller.umask(),
                caller.session(),
                caller.terminals(),
                caller.limits()));
    }
}
