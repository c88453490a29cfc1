package berth.dialect.cancel;

import berth.dialect.Call;
import berth.dialect.Filters;
import berth.dialect.UnprefixedProblem;
import berth.model.Job;
import berth.model.JobState;
import berth.model.Problem;
import berth.model.Text;
import berth.slurm.HostList;
import berth.slurm.JobText;
import berth.slurm.option.Arguments;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** scancel's filters. Unlike squeue's, each takes one value, and a job must pass all. */
final class CancelFilter implements Predicate<Job> {
    private final Arguments arguments;
    private final StringBuilder description = new StringBuilder();
    private Predicate<Job> test = _ -> true;

    CancelFilter(Call call, Arguments arguments) {
        this.arguments = arguments;
        add(
                "account",
                "account",
                name -> job -> name.equalsIgnoreCase(job.demand().account()));
        add("name", "job_name", name -> job -> name.equals(job.request().name()));
        add("nodelist", "nodelist", list -> onAnyOf(Set.copyOf(HostList.expand(list))));
        add("partition", "partition", name -> job -> job.partitions().contains(name));
        add("qos", "qos", name -> job -> name.equalsIgnoreCase(job.demand().qos()));
        add(
                "reservation",
                "reservation",
                name -> job -> name.equals(job.request().placement().reservation()));
        arguments
                .value("state", CancelFilter::state)
                .ifPresent(
                        state -> add("state=" + state, job -> job.state().name().equals(state)));
        if (arguments.has("me")) {
            add("user_name=" + call.user().name(), ownedBy(call, call.user().name()));
        }
        add("user", "user_name", name -> ownedBy(call, name));
        add("wckey", "wckey", key -> job -> key.equals(job.request().wckey()));
    }

    boolean isEmpty() {
        return description.isEmpty();
    }

    @Override
    public boolean test(Job job) {
        return test.test(job);
    }

    /** "partition=gpu state=PENDING ". */
    String description() {
        return Text.printable(description.toString());
    }

    private void add(String option, String label, Function<String, Predicate<Job>> reader) {
        arguments.value(option).ifPresent(value -> {
            // An unset shell variable must not pass for a choice.
            if (value.isEmpty()) {
                throw new Problem("--" + option + " is empty, so nothing was cancelled");
            }
            add(label + "=" + value, reader.apply(value));
        });
    }

    private void add(String described, Predicate<Job> another) {
        description.append(described).append(' ');
        test = test.and(another);
    }

    private static Predicate<Job> onAnyOf(Set<String> nodes) {
        return job -> job.allocation()
                .filter(held -> !Collections.disjoint(nodes, held.nodes()))
                .isPresent();
    }

    private static Predicate<Job> ownedBy(Call call, String user) {
        Set<Long> uids = Filters.uids(call, List.of(user), unknown -> {
            throw new Problem("Invalid user name: " + unknown);
        });
        return job -> uids.contains(job.origin().user().uid());
    }

    private static String state(String text) {
        if (text.equalsIgnoreCase("SUSPENDED") || text.equalsIgnoreCase("S")) {
            return "SUSPENDED";
        }
        return JobText.state(text)
                .map(JobState::name)
                .orElseThrow(() -> new UnprefixedProblem("Invalid job state specified: " + Text.printable(text)
                        + "\nValid job states are PENDING, RUNNING, and SUSPENDED"));
    }
}
