package berth.dialect.control;

import static java.util.Objects.requireNonNull;

import berth.dialect.Call;
import berth.dialect.Refusals;
import berth.embedded.Slices;
import berth.model.Forbidden;
import berth.model.Indices;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Problem;
import berth.model.Refusal;
import berth.model.Rejection;
import berth.model.Text;
import berth.schedule.Changes;
import berth.slurm.Denial;
import berth.slurm.JobRefs;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Applies one change to the jobs that the user named, and reports what it could not do as scontrol does. */
final class JobChanger {
    private static final String DONE = "No error";

    interface Change {
        List<Rejection> apply(Changes changes, JobRef job);
    }

    /** What came of one name. {@code refusal} is for all that it names, and then nothing has changed. */
    private record Result(
            String name,
            Optional<JobRef> ref,
            List<Rejection> rejections,
            @Nullable Denial refusal) {}

    private final Call call;
    private final boolean reachesEndedJobs;
    private final StringBuilder report = new StringBuilder();
    private Optional<String> lastOutcome = Optional.empty();

    JobChanger(Call call, boolean reachesEndedJobs) {
        this.call = call;
        this.reachesEndedJobs = reachesEndedJobs;
    }

    /** Each job of lists such as "12,jobid=13". */
    static List<String> names(List<String> words) {
        return words.stream()
                .flatMap(word -> JobRefs.split(word).stream())
                .map(name -> name.replaceFirst("(?i)^job(id)?=", ""))
                .toList();
    }

    /** Says whether all went well. */
    boolean apply(List<String> names, Change change) {
        Set<JobId> ids = names.stream()
                .flatMap(name -> JobRefs.parse(name).stream())
                .map(JobRef::id)
                .collect(Collectors.toSet());
        Map<JobId, List<Job>> arrays = (ids.isEmpty()
                        ? List.<Job>of()
                        : call.unfinishedAndRecent(ids).jobs())
                .stream().filter(job -> job.array() != null).collect(Collectors.groupingBy(Job::family));
        call.expectOwnJobToEnd();
        var results = new ArrayList<Result>();
        for (List<String> slice : Slices.of(names)) {
            call.engine().change(call.actor(), changes -> {
                slice.forEach(name -> results.add(attempt(name, job -> change.apply(changes, job))));
                return List.of();
            });
        }
        for (Result result : results) {
            result.ref
                    .filter(ref -> ref.tasks() != null || arrays.containsKey(ref.id()))
                    .ifPresentOrElse(
                            ref -> reportTasks(ref, arrays.getOrDefault(ref.id(), List.of()), result),
                            () -> reportJob(result));
            if (result.refusal != null) {
                result.refusal
                        .explanation()
                        .lines()
                        .forEach(
                                line -> report.append("scontrol: ").append(line).append('\n'));
            }
        }
        call.relay().err(report.toString());
        return report.isEmpty();
    }

    /** If a job that is not an array failed, Slurm's words for how the last such job fared. */
    Optional<String> lastOutcome() {
        return lastOutcome;
    }

    private static Result attempt(String name, Function<JobRef, List<Rejection>> change) {
        Optional<JobRef> ref = JobRefs.parse(name);
        try {
            return new Result(name, ref, ref.map(change).orElse(List.of()), null);
        } catch (Problem refusal) {
            return new Result(name, ref, List.of(), inSlurmsWords(refusal));
        }
    }

    private static Denial inSlurmsWords(Problem problem) {
        return switch (problem) {
            case Denial denial -> denial;
            case Forbidden forbidden -> new Denial(Denial.ACCESS, forbidden.getMessage());
            // Slurm's update has one message for every bad dependency.
            case Refusal refusal ->
                new Denial(
                        refusal.kind() == Refusal.Kind.CIRCULAR_DEPENDENCY
                                ? Denial.DEPENDENCY
                                : Refusals.reason(refusal.kind()),
                        refusal.getMessage());
            default -> {
                List<String> lines = problem.getMessage().lines().toList();
                yield new Denial(lines.getFirst(), String.join("\n", lines.subList(1, lines.size())));
            }
        };
    }

    private void reportJob(Result result) {
        Optional<String> fault = result.ref.isEmpty()
                ? Optional.of(Denial.JOB_ID)
                : Optional.ofNullable(result.refusal)
                        .map(Denial::reason)
                        .or(() -> result.rejections.stream()
                                .findFirst()
                                .map(rejection -> Refusals.reason(rejection.cause())));
        fault.ifPresent(words -> report.append(words + " for job " + Text.printable(result.name) + "\n"));
        lastOutcome = fault.or(() -> lastOutcome.map(_ -> DONE));
    }

    /** If any task failed, a line for the tasks of each outcome. */
    private void reportTasks(JobRef ref, List<Job> array, Result result) {
        var tasksByOutcome = new HashMap<String, BitSet>();
        BiConsumer<Indices, String> note = (tasks, outcome) -> {
            BitSet bits = new BitSet();
            (ref.tasks() == null ? tasks : tasks.and(ref.tasks())).stream().forEach(bits::set);
            tasksByOutcome.values().forEach(others -> others.andNot(bits));
            tasksByOutcome.computeIfAbsent(outcome, _ -> new BitSet()).or(bits);
        };
        Optional.ofNullable(ref.tasks()).ifPresent(named -> note.accept(named, Denial.JOB_ID));
        String ofTheRest = result.refusal == null ? DONE : result.refusal.reason();
        for (Job job : array) {
            // Slurm keeps no record of tasks that were cancelled while they waited, so it has no complaint about them.
            if (ref.tasks() == null
                    && job.state() == JobState.CANCELLED
                    && job.run() == null
                    && result.rejections.isEmpty()) {
                continue;
            }
            note.accept(
                    requireNonNull(job.array()).indices(),
                    job.state().isFinal() && !reachesEndedJobs ? Refusals.reason(Rejection.Cause.FINISHED) : ofTheRest);
        }
        for (Rejection rejection : result.rejections) {
            Optional.ofNullable(rejection.job().tasks())
                    .ifPresent(tasks -> note.accept(tasks, Refusals.reason(rejection.cause())));
        }
        tasksByOutcome.values().removeIf(BitSet::isEmpty);
        if (!Set.of(DONE).containsAll(tasksByOutcome.keySet())) {
            tasksByOutcome.entrySet().stream()
                    .sorted(Comparator.comparingInt(entry -> entry.getValue().nextSetBit(0)))
                    .forEach(entry -> report.append(
                            ref.id() + "_" + Indices.of(entry.getValue()) + ": " + entry.getKey() + "\n"));
        }
    }
}
