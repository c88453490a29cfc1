package berth.dialect.accounting;

import static berth.slurm.option.Option.honoured;
import static java.util.stream.Collectors.joining;

import berth.dialect.Call;
import berth.dialect.CommonOptions;
import berth.dialect.Filters;
import berth.dialect.JobStep;
import berth.dialect.SlurmCommand;
import berth.embedded.Steps;
import berth.model.Job;
import berth.model.Problem;
import berth.slurm.HostList;
import berth.slurm.JobRefs;
import berth.slurm.Units;
import berth.slurm.option.Arguments;
import berth.slurm.option.OptionTable;
import berth.slurm.table.Field;
import berth.slurm.table.Fields;
import berth.slurm.table.Report;
import berth.usage.StepTotals;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

public final class Sstat implements SlurmCommand {
    private static final String PLAIN = "JobID," + UsageFields.MEMORY_AND_CPU
            + ",AveCPUFreq,ReqCPUFreqMin,ReqCPUFreqMax,ReqCPUFreqGov,ConsumedEnergy," + UsageFields.DISK + ","
            + UsageFields.USAGE_IN
            + "," + UsageFields.USAGE_IN.replace("UsageIn", "UsageOut");
    private static final String PIDS = "JobID,Nodelist,Pids";
    private static final int DISK_WIDTH = 12;

    private static final OptionTable OPTIONS = new OptionTable(List.of(
                    honoured("-j, --jobs=IDS", "The steps, such as 12.0 or 12.batch; a job stands for its first srun."),
                    honoured("-a, --allsteps", "Every step of a job that runs."),
                    honoured("-i, --pidformat", "The steps' processes, node by node."),
                    honoured("-o, --format=FIELDS", "The columns, such as JobID,MaxRSS,AveCPU.")
                            .alias("fields"),
                    honoured("-e, --helpformat", "List the fields."),
                    CommonOptions.SHORT_HELP,
                    CommonOptions.NO_CONVERT))
            .plus(Report.OPTIONS)
            .plus(CommonOptions.BASIC_OPTIONS);

    /** A step on some of its nodes. */
    private record Line(String id, List<String> nodes, List<Long> pids, StepUse use) {
        static Line of(JobStep of, List<String> nodes, List<Steps.Reading> all, StepTotals sampled) {
            List<Steps.Reading> readings = all.stream()
                    .filter(reading -> nodes.contains(reading.task().share().node()))
                    .toList();
            return new Line(
                    of.job().id() + "." + of.step().label(),
                    nodes,
                    readings.stream()
                            .flatMap(reading -> reading.use().pids().stream())
                            .toList(),
                    StepUse.live(of.step(), readings, sampled));
        }
    }

    @Override
    public String usage() {
        return "[OPTION...] -j JOB[.STEP]\nShows what running steps have used so far.";
    }

    @Override
    public OptionTable options() {
        return OPTIONS;
    }

    @Override
    public int run(Call call, Arguments arguments) {
        arguments.warnings().forEach(call::warn);
        Fields<Line> known = fields(Units.of(arguments));
        if (arguments.has("helpformat")) {
            call.relay().out(known.help(UsageFields.HELP_WIDTH));
            return 0;
        }
        List<String> formats = arguments.values("format");
        boolean byNode = arguments.has("pidformat");
        List<Field<Line>> fields =
                known.select(formats.isEmpty() ? (byNode ? PIDS : PLAIN) : String.join(",", formats));
        List<JobRefs.WithStep> named =
                Filters.references(Stream.concat(arguments.values("jobs").stream(), arguments.operands().stream())
                        .toList());
        if (named.isEmpty()) {
            throw new Problem("You didn't give me any jobs to stat.\nname one, as in: sstat -a -j 12");
        }
        var recordings = new Recordings(call);
        var lines = new ArrayList<Line>();
        for (JobRefs.WithStep ref : named) {
            for (JobStep found : steps(call, ref, arguments.has("allsteps"))) {
                List<Steps.Reading> readings = call.engine().steps().readings(found.job(), found.step());
                List<String> nodes = found.step().allocation().nodes();
                Stream<List<String>> parts = byNode ? nodes.stream().map(List::of) : Stream.of(nodes);
                StepTotals sampled = recordings.of(found.job(), found.step());
                parts.forEach(part -> lines.add(Line.of(found, part, readings, sampled)));
            }
        }
        Report.of(fields, arguments).print(lines, call::shown, call.relay()::out);
        return 0;
    }

    /** As on Slurm, what is not found is reported, but is no failure. */
    private static List<JobStep> steps(Call call, JobRefs.WithStep ref, boolean all) {
        List<Job> jobs = call.unfinishedAndRecent(Set.of(ref.job().id())).jobs();
        List<JobStep> running = jobs.stream()
                .flatMap(job -> job.steps().stream().map(step -> new JobStep(job, step)))
                .filter(it -> it.step().running() && it.step().isShown() && it.isNamedBy(ref))
                .toList();
        if (running.isEmpty()) {
            call.error(
                    ref.step() != null
                            ? "StepId=%s.%s not found running.".formatted(ref.job(), ref.step())
                            : (jobs.isEmpty() ? "couldn't get steps for job " : "No steps running for job ")
                                    + ref.job());
        }
        if (all || ref.step() != null || running.isEmpty()) {
            return running;
        }
        List<JobStep> first =
                running.stream().filter(it -> it.step().isNumbered()).limit(1).toList();
        if (first.isEmpty()) {
            call.say("job " + ref.job() + " runs no srun; for its script, use -a");
        }
        return first;
    }

    private static Fields<Line> fields(Units units) {
        var fields = new ArrayList<Field<Line>>();
        fields.add(Field.text("JobID", -12, Line::id));
        fields.add(Field.text("Nodelist", 20, line -> HostList.fold(line.nodes)));
        fields.add(Field.text(
                "Pids", 20, line -> line.pids.stream().map(String::valueOf).collect(joining(","))));
        UsageFields.of(units, DISK_WIDTH).forEach(field -> fields.add(field.of(line -> Optional.of(line.use))));
        fields.addAll(UsageFields.<Line>energy(units, line -> line.use.total(StepUse.Measure.ENERGY)));
        fields.addAll(UsageFields.frequencies());
        // By name, except that the frequencies keep their own order.
        fields.sort(Comparator.comparing(
                field -> field.title().replaceFirst("(?<=ReqCPUFreq).*", ""), String.CASE_INSENSITIVE_ORDER));
        return new Fields<>(fields);
    }
}
