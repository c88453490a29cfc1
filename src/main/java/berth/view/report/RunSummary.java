package berth.view.report;

import static java.util.stream.Collectors.joining;

import berth.device.Quantities;
import berth.engine.Engine;
import berth.engine.JobStatus;
import berth.engine.UseQuery;
import berth.engine.Uses;
import berth.model.JobRef;
import berth.model.Text;
import berth.usage.JobUse;
import berth.usage.Totals;
import berth.usage.verdict.ArrayVerdicts;
import berth.usage.verdict.Verdict;
import berth.usage.verdict.Verdicts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The lines that {@code berth run} ends with. */
public final class RunSummary {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    /** {@code berth run} has said these in its own words, and how the job ended. */
    private static final Set<String> SAID_ALREADY = Set.of(Verdicts.TIMED_OUT, Verdicts.SIMULATED, Verdicts.UNFINISHED);

    private final Engine engine;
    private final JobRef job;
    private final String targetOption;

    /** {@code targetOption} is what a later command must repeat to reach the same queue. */
    public RunSummary(Engine engine, JobRef job, String targetOption) {
        this.engine = engine;
        this.job = job;
        this.targetOption = targetOption;
    }

    /** Of a job, or of an array's tasks, once all have ended. Empty if there is nothing to say, or it cannot be had. */
    public String of(Collection<JobStatus> ended, boolean array) {
        if (ended.stream().noneMatch(RunSummary::mayHaveSamples)) {
            return "";
        }
        var lines = new FutureTask<>(() -> lines(array));
        Thread.ofPlatform().name("report").daemon().start(lines);
        try {
            return lines.get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException | InterruptedException unavailable) {
            // The job's exit code matters more, and `berth report` gives the cause.
            return "";
        }
    }

    private static boolean mayHaveSamples(JobStatus status) {
        JobStatus.Grant grant = status.grant();
        if (grant == null || status.end() == null) {
            return false;
        }
        boolean hasGpus = grant.gpus() + grant.shards() > 0 && !grant.simulated();
        return status.end().elapsed().compareTo(hasGpus ? Duration.ofSeconds(1) : Verdicts.SHORTEST_RUN) >= 0;
    }

    private String lines(boolean array) {
        List<Uses> pages =
                Uses.pages(engine, UseQuery.of(job).withSeries(false)).toList();
        List<JobUse> runs = pages.stream().flatMap(page -> page.jobs().stream()).toList();
        if (runs.isEmpty()) {
            return "";
        }
        int neverRan = pages.stream().mapToInt(Uses::neverRan).sum();
        Optional<String> gpus = array ? gpusOfAll(runs) : gpusOf(runs.getLast());
        List<Verdict> verdicts = (array ? ArrayVerdicts.on(runs, neverRan) : Verdicts.on(runs.getLast()))
                .stream()
                        .filter(verdict -> !SAID_ALREADY.contains(verdict.code()))
                        .filter(verdict -> gpus.isPresent() || verdict.level() != Verdict.Level.NOTE)
                        .toList();
        var lines = new ArrayList<String>();
        String caveat = Figures.coverage(array ? runs : List.of(runs.getLast()))
                .map(part -> "; only " + part)
                .orElse("");
        gpus.ifPresent(figures -> lines.add(figures + caveat));
        verdicts.stream().map(VerdictText::inOneLine).forEach(lines::add);
        if (verdicts.stream().anyMatch(verdict -> verdict.level().isFault())) {
            lines.add("for plots and help: berth " + targetOption + "report " + job);
        }
        return lines.stream().map(Text::printable).collect(joining("\n"));
    }

    private static Optional<String> gpusOf(JobUse run) {
        Optional<String> memory = Figures.gpuMemory(run);
        Optional<String> utilisation = Figures.utilisation(run).map(Quantities::percent);
        if (memory.isEmpty() && utilisation.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of("%s: %s; %s%s"
                .formatted(
                        Text.count(run.gpus().size(), "GPU"),
                        utilisation.map(mean -> "mean utilisation " + mean).orElse("utilisation not measured"),
                        memory.map(peak -> "peak memory " + peak).orElse("memory not measured"),
                        energy(Totals.of(run))));
    }

    private static Optional<String> gpusOfAll(List<JobUse> runs) {
        Totals totals = runs.stream().map(Totals::of).reduce(Totals.NONE, Totals::plus);
        return totals.idlePercent()
                .map(idle -> "%s GPU-hours; idle for %s of the time measured%s"
                        .formatted(Figures.hours(totals.gpuHeld()), Quantities.percent(idle), energy(totals)));
    }

    private static String energy(Totals totals) {
        return totals.energy()
                .map(joules -> "; energy " + Quantities.energy(joules))
                .orElse("");
    }
}
