package berth.cli.why;

import berth.advice.why.Postmortem;
import berth.cli.Console;
import berth.cli.Root;
import berth.engine.Engine;
import berth.engine.Explanation;
import berth.engine.Venue;
import berth.model.Caller;
import berth.model.JobRef;
import berth.model.Problem;
import berth.model.Text;
import berth.slurm.JobRefs;
import berth.sweep.JobNames;
import berth.sweep.JobSet;
import berth.sweep.tree.Provenance;
import berth.view.WithTree;
import berth.view.why.WhyJson;
import berth.view.why.WhyText;
import java.util.Optional;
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
            description = "A job (12), a task (12_3) or an array. The default is last, your latest.")
    @Nullable
    String job;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Override
    public void run() {
        Caller caller = root.context().caller();
        Venue venue = root.venue();
        Engine engine = venue.engine();
        var query = new Explanation.Query(
                job == null ? null : parse(job, engine), caller.timeZone().getId());
        Postmortem postmortem = Postmortem.of(engine.why(query), engine::output);
        Optional<Provenance> tree =
                Provenance.of(venue, postmortem.explanation().job());
        Console console = root.context().console();
        if (json) {
            console.printJson(new WithTree(WhyJson.of(postmortem, caller.timeZone()), tree.orElse(null)));
        } else {
            console.print(WhyText.of(postmortem, caller));
            tree.ifPresent(known -> console.print(String.join("\n", known.sentences()) + "\n"));
        }
        JobSet.noteOnSplit(postmortem.explanation().job(), venue, console::warn).ifPresent(console::say);
    }

    private static JobRef parse(String id, Engine engine) {
        return JobNames.parse(id, engine)
                .orElseThrow(() -> new Problem(JobRefs.parseWithStep(id)
                        .map(step -> "a job is explained with all its steps; give " + step.job())
                        .orElse(Text.shownWord(id)
                                + " is not the id of a job, such as 12 or 12_3; `berth sacct` lists them")));
    }
}
