package berth.cli.tools;

import berth.cli.Context;
import berth.cli.device.Ticker;
import berth.device.Card;
import berth.embedded.launch.Environments;
import berth.engine.Engine;
import berth.engine.Survey;
import berth.model.Caller;
import berth.model.Device;
import berth.model.JobId;
import berth.model.Text;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The task that has called a tool: its devices, its clock and its streams. */
record CallingTask(String tool, Context context, Supplier<Engine> engine) {
    static final String ABSENT = "N/A";

    /**
     * As on a cluster, the masks play no part: a script may change them, and they are blank where the machine has real
     * GPUs to hide. Says why, if there is none.
     */
    List<Gpu> devices(Device.Maker maker) {
        Caller caller = context.caller();
        List<String> own =
                Text.words(caller.variable(Environments.SIMULATED_DEVICES).orElse(""), ',');
        Optional<JobId> job = caller.variable("SLURM_JOB_ID").flatMap(JobId::parse);
        List<Card> all = own.isEmpty() || job.isEmpty()
                ? List.of()
                : engine.get().survey(new Survey.Scope(job.get(), Set.of(), false)).devices().stream()
                        .map(Survey.Entry::card)
                        .filter(card -> own.contains(card.id()))
                        .toList();
        List<Card> cards =
                all.stream().filter(card -> card.device().maker() == maker).toList();
        if (cards.isEmpty()) {
            say(
                    !all.isEmpty()
                            ? "this task's devices are of another maker; see them with: berth device"
                            : caller.variable("SLURMD_NODENAME").isPresent()
                                    ? "this task has no device; ask for one with --gpus, in a partition that has some"
                                    : "a login node has no device; run it in a job, with srun --gpus=1");
        }
        return IntStream.range(0, cards.size())
                .mapToObj(position -> new Gpu(position, cards.get(position)))
                .toList();
    }

    /** For output that programs read, which has no room to say so. */
    void sayThatAllIsSimulated() {
        say("its devices have no readings");
    }

    void print(String text) {
        context.console().print(text);
    }

    /** Prints a tool's own words for a failure, which the real ones put on standard output. */
    int fail(int status, String line) {
        print(line + "\n");
        return status;
    }

    /** Stops early if the reader goes. */
    void repeat(long rounds, Duration interval, Supplier<String> text) {
        var ticker = new Ticker(interval);
        for (long round = 1; context.console().offer(text.get()) && round < rounds; round++) {
            ticker.await();
        }
    }

    /** Once, or with an interval for ever. */
    void loop(Optional<Duration> interval, Supplier<String> text) {
        repeat(interval.isPresent() ? Long.MAX_VALUE : 1, interval.orElse(Duration.ZERO), text);
    }

    String now(String pattern) {
        return LocalDateTime.now(context.caller().timeZone()).format(DateTimeFormatter.ofPattern(pattern, Locale.US));
    }

    static int positive(String option, int value) {
        if (value < 1) {
            throw new Misuse(option + " must be 1 or more, not " + value);
        }
        return value;
    }

    private void say(String remark) {
        context.console().say(tool + " is simulated: " + remark);
    }
}
