package berth.replay;

import berth.replay.Simulation.Discipline;
import java.time.Duration;
import java.util.function.Predicate;

/** Prints berth's figures beside first-come-first-served's, as Markdown. Takes the load in percent, and how many seeds. */
final class Report {
    private static final Duration MONTH = Duration.ofDays(30);

    private final Figures berth;
    private final Figures firstCome;

    private Report(Workload workload, int seeds) {
        berth = Figures.of(workload, seeds, Discipline.BERTH);
        firstCome = Figures.of(workload, seeds, Discipline.FIRST_COME);
    }

    public static void main(String[] arguments) {
        double load = Integer.parseInt(arguments[0]) / 100.0;
        int seeds = Integer.parseInt(arguments[1]);
        new Report(new Workload(1, 6, MONTH, load), seeds).print("One server of 8 GPUs");
        new Report(new Workload(8, 24, MONTH, load), seeds).print("8 nodes of 8 GPUs");
    }

    private void print(String title) {
        System.out.printf(
                "%s, %d users, %.0f%% load. Utilisation: berth %.1f%%, FCFS %.1f%%. Waits in hours, as berth / FCFS:%n%n",
                title,
                berth.workload().users(),
                100 * berth.workload().load(),
                100 * berth.utilisation(),
                100 * firstCome.utilisation());
        System.out.println("| Jobs | Number | Mean | Median | p95 | Longest |\n|---|---|---|---|---|---|");
        row("all", _ -> true);
        for (Workload.Size size : Workload.Size.values()) {
            row(size.title, job -> job.size() == size);
        }
        row("the busiest user's", job -> job.user().uid() == 1);
        row("the others'", job -> job.user().uid() != 1);
        System.out.println();
    }

    private void row(String title, Predicate<Workload.Arrival> which) {
        if (berth.runs().stream().map(Simulation.Run::arrival).noneMatch(which)) {
            return;
        }
        Figures.Waits ours = berth.waits(which);
        Figures.Waits theirs = firstCome.waits(which);
        System.out.printf(
                "| %s | %,d | %.1f / %.1f | %.1f / %.1f | %.1f / %.1f | %.0f / %.0f |%n",
                title,
                ours.jobs(),
                ours.mean(),
                theirs.mean(),
                ours.median(),
                theirs.median(),
                ours.p95(),
                theirs.p95(),
                ours.max(),
                theirs.max());
    }
}
