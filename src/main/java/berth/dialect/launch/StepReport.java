package berth.dialect.launch;

import berth.dialect.Call;
import berth.dialect.StepNews;
import berth.dialect.StepNews.Standing;
import berth.model.CpuLists;
import berth.model.Job;
import berth.model.Outcome;
import berth.model.Step;
import berth.model.Text;
import berth.os.Libc;
import berth.slurm.option.Arguments;
import berth.slurm.option.StepOptions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Puts a running step's news into srun's words. */
final class StepReport implements Consumer<StepNews> {
    private static final List<String> STREAMS = List.of("stdin", "stdout", "stderr");

    /** What Slurm adds to the site's wait before KILL, when it says how long a step may take to end. */
    private static final int EXTRA_WAIT_SECONDS = 2;

    private final Call call;
    private final Arguments options;
    private final String id;
    private final List<Step.Task> tasks;
    private final MpiFailures mpiFailures;
    private boolean saidWhyItFailed;
    private boolean saidWhatBroke;

    StepReport(Call call, Arguments options, Job job, Step step) {
        this.call = call;
        this.options = options;
        this.id = "StepId=" + job.id() + "." + step.label();
        this.tasks = step.tasks();
        this.mpiFailures = new MpiFailures(call.caller(), options, job, step);
    }

    @Override
    public void accept(StepNews news) {
        switch (news) {
            case StepNews.Failed failed -> tell(failed);
            case Standing standing -> tell(standing);
            case StepNews.Broken broken -> {
                call.error(mpiFailures.explain(broken));
                saidWhatBroke = true;
            }
            case StepNews.Unopened(int stream, String name, String reason) -> {
                call.error("Could not open " + STREAMS.get(stream) + " file: " + reason + "\n"
                        + (name.startsWith("/")
                                ? "the file is " + Text.printable(name)
                                : "srun has too few descriptors for so many tasks; see ulimit -Hn"));
                saidWhyItFailed = true;
            }
        }
    }

    /** Says what the tasks' own lines have not, and returns srun's exit status. */
    int conclude(Outcome outcome) {
        boolean unexplained = outcome.cause() == Outcome.Cause.LOST
                || (outcome.cause() == Outcome.Cause.NOT_LAUNCHED && !saidWhyItFailed);
        if (unexplained) {
            call.error(id + ": " + Text.printable(String.valueOf(outcome.failure())));
        } else if (outcome.cause() != Outcome.Cause.EXITED && !outcome.ran() && !saidWhyItFailed) {
            call.error("Job step aborted before step completely launched.");
        } else if (!saidWhatBroke) {
            mpiFailures.explain(outcome, call.relay()).ifPresent(call::say);
        }
        return outcome.cause() == Outcome.Cause.NOT_LAUNCHED || outcome.cause() == Outcome.Cause.OUT_OF_MEMORY
                ? 1
                : outcome.shellStatus();
    }

    private void tell(StepNews.Failed failed) {
        record Alike(String node, StepNews.Exit exit) {}
        var groups = new LinkedHashMap<Alike, List<Integer>>();
        failed.tasks()
                .forEach((task, exit) -> groups.computeIfAbsent(
                                new Alike(tasks.get(task).share().node(), exit), _ -> new ArrayList<>())
                        .add(task));
        groups.forEach((alike, numbers) ->
                call.error(alike.node + ": " + named(numbers) + ": " + worded(alike.exit, failed.starved())));
        saidWhyItFailed = true;
    }

    /** A task may be a shell whose child was killed. */
    private static String worded(StepNews.Exit exit, boolean starved) {
        if (starved && exit.shellStatus() == new StepNews.Exit(0, Libc.SIGKILL).shellStatus()) {
            return "Out Of Memory";
        }
        return exit.signal() == 0 ? "Exited with exit code " + exit.code() : Libc.signalName(exit.signal());
    }

    private void tell(Standing standing) {
        String aborted = "Job step aborted: Waiting up to %d seconds for job step to finish."
                .formatted(call.engine().site().killWait().toSeconds() + EXTRA_WAIT_SECONDS);
        String terminating = "launch/slurm: _step_signal: Terminating " + id;
        String lines = switch (standing.occasion()) {
            case ASKED -> "interrupt (one more within 1 sec to abort)\n" + states(standing);
            case INTERRUPTED -> "sending Ctrl-C to " + id + "\nforcing job termination\n" + aborted;
            case TERMINATED -> "forcing job termination\n" + aborted;
            case CANCELLED, TIMED_OUT -> aborted;
            case BAD_EXIT -> terminating;
            case WAITED ->
                "First task exited " + StepOptions.number(options, "wait") + "s ago\n" + states(standing) + terminating;
        };
        if (!options.has("quiet") || standing.occasion() == Standing.Occasion.ASKED) {
            call.say(lines);
        }
    }

    private String states(Standing standing) {
        var lines = new StringBuilder();
        for (Standing.State state : Standing.State.values()) {
            List<Integer> numbers = IntStream.range(0, standing.tasks().size())
                    .filter(task -> standing.tasks().get(task) == state)
                    .boxed()
                    .toList();
            String word = switch (state) {
                case RUNNING -> "running";
                case FAILED -> "exited abnormally";
                case EXITED -> "exited";
            };
            lines.append(numbers.isEmpty() ? "" : id + " " + named(numbers) + ": " + word + "\n");
        }
        return lines.toString();
    }

    /** "task 3", or "tasks 0-2,5". */
    private static String named(List<Integer> numbers) {
        return (numbers.size() == 1 ? "task " : "tasks ") + CpuLists.format(numbers);
    }
}
