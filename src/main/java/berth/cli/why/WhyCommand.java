package berth.cli.why;

import berth.advice.why.Postmortem;
import berth.cli.Console;
import berth.cli.Root;
import berth.engine.Engine;
import berth.engine.Explanation;
import berth.model.Caller;
import berth.model.JobRef;
import berth.model.Problem;
import berth.model.Text;
import berth.slurm.JobRefs;
import berth.view.why.WhyJson;
import berth.view.why.WhyText;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(name = "why", description = "Say why a job waits, or why it ended as it did.")
public final class WhyCommand implements Runnable {
    @ParentCommand
    @SuppressWarnings("NullAway.Init")
    Root root;

    @Parameters(
            arity = "0..1",
            paramLabel = "JOB",
            description = "A job (12), a task (12_3) or an array. The default is your latest.")
    @Nullable
    String job;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Override
    public void run() {
        Caller caller = root.context().caller();
        var query = new Explanation.Query(
                job == null ? null : parse(job), caller.timeZone().getId());
        Engine engine = root.engine();
        Postmortem postmortem = Postmortem.of(engine.why(query), engine::output);
        Console console = root.context().console();
        if (json) {
            console.printJson(WhyJson.of(postmortem, caller.timeZone()));
        } else {
            console.print(WhyText.of(postmortem, caller));
        }
    }

    private static JobRef parse(String id) {
        return JobRefs.parse(id)
                .orElseThrow(() -> new Problem(JobRefs.parseWithStep(id)
                        .map(step -> "a job is explained with all its steps; give " + step.job())
                        .orElse(Text.shownWord(id)
                                + " is not the id of a job, such as 12 or 12_3; `berth sacct` lists them")));
    }
}
