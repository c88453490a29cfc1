package berth.dialect;

import static berth.slurm.Option.honoured;

import berth.engine.JobFilter;
import berth.engine.Snapshot;
import berth.model.Job;
import berth.model.JobId;
import berth.model.Step;
import berth.model.Text;
import berth.slurm.Arguments;
import berth.slurm.Option;
import berth.slurm.OptionTable;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

final class Sacct implements SlurmCommand {
    private static final String DEFAULT_FORMAT = "JobID,JobName,Partition,Account,AllocCPUS,State,ExitCode";

    private static final OptionTable OPTIONS = OptionTable.of(
            List.of(
                    honoured("-j, --jobs=IDS", "These jobs, however old."),
                    honoured("--name=NAMES", "Only jobs with these names."),
                    honoured("-r, --partition=NAMES", "Only jobs in these partitions."),
                    honoured("-u, --user=USERS", "Only these users' jobs."),
                    honoured("-a, --allusers", "Every user's jobs."),
                    honoured("-X, --allocations", "Leave the steps out."),
                    honoured("-o, --format=FIELDS", "The columns, such as JobID,State%20,Elapsed,MaxRSS."),
                    honoured("-n, --noheader", "Leave the header out."),
                    honoured("-p, --parsable", "End each column with |."),
                    honoured("-P, --parsable2", "Put | between the columns."),
                    honoured("-h, --help", "Show this help."),
                    honoured("--usage", "Show this help."),
                    honoured("-V, --version", "Show the version.")),
            Option.refused("""
                    -A,--accounts= -L,--allclusters -x,--associations= -B,--batch-script -b,--brief -M,--clusters=
                    -c,--completion -C,--constraints= --delimiter= -D,--duplicates -E,--endtime= --env-vars --federation
                    -f,--file= -F,--flags= -g,--gid= --group= -e,--helpformat --json --local -l,--long -i,--nnodes=
                    -I,--ncpus= --noconvert -N,--nodelist= -q,--qos= -R,--reason= -S,--starttime= -s,--state=
                    -K,--timelimit-max= -k,--timelimit-min= -T,--truncate --uid= --units= --use-local-uid -v,--verbose
                    -W,--wckeys= --whole-hetjob[=] --yaml
                    """));

    @Override
    public String usage() {
        return "[OPTION...]\nLists today's jobs and their steps, with how they ended.";
    }

    @Override
    public OptionTable options() {
        return OPTIONS;
    }

    @Override
    public int run(Call call, Arguments arguments) {
        SlurmCommand.rejectOperands(arguments);
        Set<JobId> ids = Selection.ids(arguments.list("jobs"), "Bad job/step specified: ");
        ZoneId zone = call.caller().timeZone();
        Instant midnight = LocalDate.now(zone).atStartOfDay(zone).toInstant();
        Snapshot snapshot = call.engine().snapshot(ids.isEmpty() ? new JobFilter(ids, midnight) : JobFilter.only(ids));

        var known = new SacctFields(call, snapshot.taken());
        String format = arguments
                .value("format")
                .or(() -> call.caller().variable("SACCT_FORMAT"))
                .orElse(DEFAULT_FORMAT);
        List<SacctFields.Field> fields = Text.split(format.replaceFirst(",$", ""), ',').stream()
                .map(known::named)
                .toList();
        var table = new Table(fields, arguments.lastOf("parsable", "parsable2"), new StringBuilder());
        if (!arguments.has("noheader")) {
            table.header();
        }
        Selection selection = Selection.of(call, arguments, "name", Set.of());
        for (Job job : snapshot.jobs().stream().filter(selection::matches).toList()) {
            Stream<Step> steps = arguments.has("allocations") ? Stream.empty() : job.steps().stream();
            Stream.concat(Stream.of(Optional.<Step>empty()), steps.map(Optional::of))
                    .map(step -> new SacctFields.Row(job, step))
                    .forEach(row -> table.line(field -> call.shown(field.value().apply(row))));
        }
        call.relay().out(table.text.toString());
        return 0;
    }

    private record Table(List<SacctFields.Field> fields, Optional<String> parsable, StringBuilder text) {
        void header() {
            line(SacctFields.Field::title);
            if (parsable.isEmpty()) {
                line(field -> "-".repeat(field.cell().width()));
            }
        }

        void line(Function<SacctFields.Field, String> value) {
            for (SacctFields.Field field : fields) {
                text.append(
                        parsable.isPresent()
                                ? value.apply(field) + "|"
                                : field.cell().abridge(value.apply(field)) + " ");
            }
            if (parsable.equals(Optional.of("parsable2"))) {
                text.setLength(text.length() - 1);
            }
            text.append('\n');
        }
    }
}
