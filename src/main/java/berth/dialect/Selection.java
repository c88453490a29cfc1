package berth.dialect;

import static java.util.stream.Collectors.joining;

import berth.model.Job;
import berth.model.JobId;
import berth.model.JobState;
import berth.model.Problem;
import berth.model.Text;
import berth.model.User;
import berth.slurm.Arguments;
import berth.slurm.JobText;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The filters that several commands share. An empty list lets every job through. */
record Selection(List<String> names, List<String> users, List<String> partitions, Set<JobState> states) {
    static Selection of(Call call, Arguments arguments, String nameOption, Set<JobState> states) {
        var users = new ArrayList<>(arguments.list("user"));
        if (arguments.has("me")) {
            users.add(call.user().name());
        }
        // A name may itself hold commas.
        List<String> names = Stream.concat(arguments.value(nameOption).stream(), arguments.list(nameOption).stream())
                .toList();
        return new Selection(names, users, arguments.list("partition"), states);
    }

    static Set<JobId> ids(List<String> texts, String complaint) {
        return texts.stream()
                .map(text -> JobId.parse(text).orElseThrow(() -> new Problem(complaint + Text.printable(text))))
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    static Set<JobState> states(List<String> texts) {
        if (texts.stream().anyMatch("all"::equalsIgnoreCase)) {
            return Set.of(JobState.values());
        }
        String known = Stream.of(JobState.values()).map(JobState::name).collect(joining(","));
        return texts.stream()
                .map(text -> JobText.state(text)
                        .orElseThrow(() -> new Problem("Invalid job state specified: " + Text.printable(text)
                                + "\nValid job states include: " + known)))
                .collect(Collectors.toSet());
    }

    boolean isEmpty() {
        return names.isEmpty() && users.isEmpty() && partitions.isEmpty() && states.isEmpty();
    }

    boolean matches(Job job) {
        User owner = job.origin().user();
        return (names.isEmpty() || names.contains(job.request().name()))
                && (users.isEmpty() || users.contains(owner.name()) || users.contains(Long.toString(owner.uid())))
                && (partitions.isEmpty() || partitions.contains(job.demand().partition()))
                && (states.isEmpty() || states.contains(job.state()));
    }
}
