package berth.cli.top;

import static java.util.stream.Collectors.joining;

import berth.cli.Console;
import berth.cli.Root;
import berth.engine.Engine;
import berth.engine.Overview;
import berth.engine.Survey;
import berth.model.Caller;
import berth.model.JobId;
import berth.model.Problem;
import berth.model.Text;
import berth.view.text.Screen;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "top",
        description = "Watch the accelerators, the jobs on them, and the queue.",
        footer = "%nPress ? for the keys. Without a terminal it prints once. Inside a job it shows that job's devices.")
public final class TopCommand implements Callable<Integer> {
    private static final Duration USUAL_INTERVAL = Duration.ofSeconds(1);

    @ParentCommand
    @SuppressWarnings("NullAway.Init")
    Root root;

    @Option(
            names = {"-n", "--interval"},
            paramLabel = "SECONDS",
            description = "Time between updates, from 0.1 to 3600. The default is 1.")
    @Nullable
    String interval;

    @Option(
            names = {"-a", "--all"},
            description = "Inside a job, show the other devices too.")
    boolean all;

    @Option(names = "--once", description = "Print once and exit, as when the output is piped.")
    boolean once;

    @Option(names = "--json", description = "Print once, as JSON.")
    boolean json;

    @Override
    public Integer call() throws InterruptedException {
        Caller caller = root.context().caller();
        Console console = root.context().console();
        JobId job = all ? null : root.enclosingJob().orElse(null);
        Scene initial = Scene.initial(interval(), caller.timeZone(), job);
        var scope = new Survey.Scope(job, Set.of(), false);
        Screen screen = Screen.of(caller);
        Engine engine = root.engine();
        if (!once && !json && hasFullTerminal(caller)) {
            return new LiveView(engine, new Canvas(console.output(), screen), initial).run(scope);
        }
        if (interval != null) {
            console.warn("--interval has no effect when top prints once; `berth device dump` prints at intervals");
        }
        Survey survey = engine.survey(scope);
        Overview overview = engine.overview();
        if (json) {
            console.printJson(TopJson.of(survey, overview, caller.timeZone()));
        } else {
            var layout = new WholeScreen(
                    initial.withSurvey(survey).withOverview(overview), new Area(screen, Short.MAX_VALUE));
            console.print(layout.drawStill().stream()
                    .map(row -> row.paint(screen) + "\n")
                    .collect(joining()));
        }
        return 0;
    }

    private static boolean hasFullTerminal(Caller caller) {
        return caller.terminals().input()
                && caller.terminals().output()
                && !caller.variable("TERM").orElse("dumb").equals("dumb");
    }

    private Duration interval() {
        if (interval == null) {
            return USUAL_INTERVAL;
        }
        double seconds = interval.matches("\\d*\\.?\\d+") ? Double.parseDouble(interval) : 0;
        if (seconds < 0.1 || seconds > 3600) {
            throw new Problem("--interval takes seconds from 0.1 to 3600, not " + Text.shownWord(interval));
        }
        return Duration.ofMillis(Math.round(seconds * 1000));
    }
}
