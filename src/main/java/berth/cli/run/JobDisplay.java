package berth.cli.run;

import static java.util.Objects.requireNonNull;

import berth.cli.Console;
import berth.engine.JobStatus;
import berth.engine.Standing;
import berth.model.JobState;
import berth.view.report.RunSummary;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One job: why it waits, what it got, its output as it comes, and how it ended. */
final class JobDisplay implements Display {
    private final Console console;
    private final Narration narration;
    private final RunSummary report;
    private final OutputTails tails;
    private final boolean quiet;

    private List<OutputTail> current = List.of();
    private @Nullable JobStatus job;
    private int tailedRun = -1;
    private String lastNews = "";

    JobDisplay(Console console, Narration narration, RunSummary report, OutputTails tails, boolean quiet) {
        this.console = console;
        this.narration = narration;
        this.report = report;
        this.tails = tails;
        this.quiet = quiet;
    }

    @Override
    public void show(Standing standing) {
        JobStatus now = standing.jobs().getFirst();
        job = now;
        // What a job got is said once for each run, even if it was never seen running.
        boolean windingUp = now.state() == JobState.COMPLETING || (now.end() != null && tailedRun == now.restarts());
        narration
                .news(now)
                .filter(news -> !news.equals(lastNews) && !quiet && !windingUp)
                .ifPresent(news -> {
                    console.say(news);
                    lastNews = news;
                });
        if (now.output() != null && tailedRun != now.restarts()) {
            if (tailedRun >= 0) {
                tails.beginAnotherRun();
            }
            tailedRun = now.restarts();
            current = tails.of(now.output());
        }
        if (now.end() != null && now.output() != null) {
            current.forEach(OutputTail::trust);
        }
    }

    @Override
    public boolean copyOutput() throws IOException {
        boolean copied = false;
        for (OutputTail tail : current) {
            copied |= tail.copyPiece();
        }
        return copied;
    }

    @Override
    public int conclude() {
        JobStatus last = requireNonNull(job);
        tails.endLine(current);
        if (!quiet || last.state() != JobState.COMPLETED) {
            console.say(narration.summary(last));
        }
        if (!quiet) {
            console.say(report.of(List.of(last), false));
        }
        return ExitStatus.of(last);
    }
}
