package berth.slurm.option;

import berth.model.Caller;
import berth.model.Problem;
import berth.model.Queueing;
import berth.slurm.Dates;
import berth.slurm.DependencyLists;
import java.time.Instant;
import java.time.ZonedDateTime;

/** Reads the options that decide when a job's turn comes. */
public final class QueueOptions {
    private static final int USUAL_NICE = 100;
    private static final long LARGEST_NICE = 2_147_483_645;

    private QueueOptions() {}

    static Queueing read(Arguments options, Caller caller) {
        Instant now = Instant.now();
        Instant begin = options.value("begin", text -> date("--begin", text, now.atZone(caller.timeZone())))
                .orElse(null);
        Instant deadline = options.value("deadline", text -> date("--deadline", text, now.atZone(caller.timeZone())))
                .orElse(null);
        if (begin != null && deadline != null && begin.isAfter(deadline)) {
            throw new Problem(
                    "Incompatible begin and deadline time specification\nthe deadline is before the beginning");
        }
        return Queueing.PLAIN
                .with()
                .account(options.name("account").orElse(null))
                .qos(options.name("qos").orElse(null))
                .nice(options.value("nice", QueueOptions::nice).orElse(0))
                .hold(options.has("hold") ? Queueing.Hold.BY_USER : Queueing.Hold.NONE)
                .begin(begin)
                .deadline(deadline)
                .dependencies(options.optionalValue("dependency", DependencyLists::parse)
                        .orElse(null))
                .killOnInvalidDependency(options.value("kill-on-invalid-dep")
                        .filter("yes"::equalsIgnoreCase)
                        .isPresent())
                .build();
    }

    public static int nice(String text) {
        if (text.isEmpty()) {
            return USUAL_NICE;
        }
        if (!text.matches("[+-]?\\d{1,18}")) {
            throw BadOption.invalid("--nice", "give a whole number; a higher one waits longer");
        }
        if (Math.abs(Long.parseLong(text)) > LARGEST_NICE) {
            throw new BadOption(BadOption.Kind.VALUE, "Invalid --nice value, out of range (+/- " + LARGEST_NICE + ")");
        }
        return Integer.parseInt(text);
    }

    static Instant date(String option, String text, ZonedDateTime now) {
        try {
            return Dates.parse(text, now, Dates.Lean.FUTURE);
        } catch (Problem problem) {
            throw new BadOption(BadOption.Kind.VALUE, "Invalid " + option + " specification\n" + problem.getMessage());
        }
    }
}
