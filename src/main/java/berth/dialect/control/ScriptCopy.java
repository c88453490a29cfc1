package berth.dialect.control;

import berth.dialect.Call;
import berth.dialect.UnprefixedProblem;
import berth.model.Job;
import berth.model.JobRef;
import berth.model.Problem;
import berth.model.Program;
import berth.model.Text;
import berth.slurm.Denial;
import berth.slurm.JobRefs;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/** {@code scontrol write batch_script JOB [FILE]}. */
record ScriptCopy(Call call) {
    void write(List<String> words) {
        String subject = Keyword.among("b[atch_script] c[onfig]", words.getFirst());
        if (!subject.equals("batch_script")) {
            throw subject.isEmpty()
                    ? new UnprefixedProblem("invalid write argument:" + Text.printable(words.getFirst()))
                    : new Problem("berth has no slurm.conf to write; `berth site show` prints its site");
        }
        if (words.size() == 1) {
            throw new Problem("name the job, as in: scontrol write batch_script 12");
        }
        JobRef ref = JobRefs.parse(words.get(1)).orElseThrow(() -> failed(Denial.JOB_ID));
        Job job = call.unfinishedAndRecent(Set.of(ref.id())).jobs().stream()
                .filter(ref::matches)
                .findFirst()
                .orElseThrow(() -> failed(Denial.JOB_ID));
        if (!call.actor().governs(job)) {
            throw failed(Denial.USER);
        }
        String script = call.engine()
                .history()
                .program(job)
                .map(Program::script)
                .orElseThrow(() -> failed("Job script not specified"));
        String file = words.size() > 2 ? words.get(2) : "slurm-" + ref.id() + ".sh";
        if (file.equals("-")) {
            call.relay().out(script);
            return;
        }
        try {
            call.relay().write(call.caller().absolute(file), Text.encode(script));
        } catch (IOException failure) {
            throw new UnprefixedProblem("failed to open file `" + Text.printable(file) + "`: " + failure.getMessage());
        }
        call.relay().out("batch script for job " + ref.id() + " written to " + call.shown(file) + "\n");
    }

    private static UnprefixedProblem failed(String reason) {
        return new UnprefixedProblem("job script retrieval failed: " + reason);
    }
}
