package berth.dialect.control;

import berth.dialect.Call;
import berth.dialect.UnprefixedProblem;
import berth.model.Job;
import berth.model.Problem;
import berth.model.Text;
import berth.slurm.Denial;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** {@code scontrol update JobId=...}: finds the jobs, and gives them what {@link JobFields} makes of the other words. */
record JobUpdate(Call call) {
    private static final String ID = "job[id]";

    /** Says whether all went well. */
    boolean apply(List<Assignment> all) {
        var rest = new ArrayList<>(all);
        List<String> names = takeJobs(rest);
        if (rest.isEmpty()) {
            throw new UnprefixedProblem(Assignment.NO_CHANGES);
        }
        boolean done = true;
        for (String name : names) {
            done &= apply(name, rest);
        }
        return done;
    }

    private boolean apply(String name, List<Assignment> assignments) {
        var fields = new JobFields(call.caller(), () -> only(name));
        assignments.forEach(fields::add);
        return new JobChanger(call, false).apply(List.of(name), (changes, job) -> {
            var rejections = new ArrayList<>(fields.edit()
                    .map(edit -> changes.update(job, each -> edit.apply(each.request())))
                    .orElse(List.of()));
            fields.throttle().ifPresent(most -> rejections.addAll(changes.throttle(job.id(), most)));
            return rejections;
        });
    }

    /** Without an id, JobName says which jobs are meant, and not what to call them. */
    private List<String> takeJobs(List<Assignment> assignments) {
        Optional<Assignment> byId =
                assignments.stream().filter(each -> each.is(ID)).findFirst();
        Assignment chosen = byId.or(() -> assignments.stream()
                        .filter(each -> each.is("jobn[ame]"))
                        .findFirst())
                .orElseThrow();
        int place = assignments.indexOf(chosen);
        assignments.remove(place);
        boolean valueFollows = chosen.operator() == Assignment.Operator.NONE && place < assignments.size();
        String value = valueFollows ? assignments.remove(place).key() : chosen.value();
        List<String> names = byId.isPresent() ? JobChanger.names(List.of(value)) : new JobControls(call).named(value);
        if (names.isEmpty()) {
            throw new Problem("No jobs with name '" + Text.printable(value) + "'");
        }
        return names;
    }

    /** The job as it is now, for a change that depends on that. */
    private Job only(String name) {
        List<Job> jobs = call.jobsNamed(name);
        if (jobs.isEmpty()) {
            throw new Problem(
                    "Could not load state information for job " + Text.printable(name) + ": " + Denial.JOB_ID);
        }
        if (jobs.size() > 1) {
            throw new Problem(
                    "TimeLimit increment/decrement not supported for job arrays\nname one task, or give the new limit with TimeLimit=");
        }
        return jobs.getFirst();
    }
}
