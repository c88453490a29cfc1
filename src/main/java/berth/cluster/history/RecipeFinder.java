package berth.cluster.history;

import berth.cluster.Answer;
import berth.cluster.Question;
import berth.cluster.Queue;
import berth.cluster.QueueRow;
import berth.cluster.Slurm;
import berth.cluster.Table;
import berth.engine.Host;
import berth.engine.Lineage;
import berth.engine.Recipe;
import berth.model.Caller;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.PathNames;
import berth.model.Problem;
import berth.model.Text;
import berth.slurm.JobRefs;
import berth.slurm.option.Arguments;
import berth.slurm.option.BadOption;
import berth.slurm.option.BatchScript;
import berth.slurm.option.JobOptions;
import berth.slurm.option.LenientOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the recipe that berth kept for a job. For one that was sent otherwise, it pieces one together. */
public record RecipeFinder(Slurm slurm, Host host, Caller caller) {
    /** Between berth's clock at a submit and Slurm's. */
    private static final Duration SLACK = Duration.ofMinutes(10);

    private static final Table QUEUED = new Table(QueueRow.FIELDS + Queue.FIELDS);
    private static final Table ACCOUNTED = new Table("JobID Submit WorkDir SubmitLine");
    private static final Pattern STORED_SCRIPT = Pattern.compile("(?s)Batch Script for \\S+\n-+\n(#!.*)\n");

    public Recipe find(JobId job) {
        List<String> sacct = ACCOUNTED.sacct("--allocations", "--duplicates", "--jobs=" + job);
        List<Answer> answers = slurm.look(List.of(
                Question.aboutLoad(QueueRow.question(QUEUED, "--states=all", "--jobs=" + job)),
                Question.aboutLoad(sacct)));
        List<QueueRow> queued =
                QueueRow.read(QUEUED, answers.getFirst().ifGiven().orElse(""));
        List<Table.Row> runs = ACCOUNTED.read(answers.getLast().ifGiven().orElse(""));
        JobId family = Stream.concat(
                        queued.stream().map(QueueRow::family),
                        runs.stream()
                                .flatMap(run -> JobRefs.parse(run.text("JobID")).stream())
                                .map(JobRef::id))
                .findFirst()
                .orElse(job);
        return new RecipeFiles(host, caller)
                .find(family)
                .filter(kept -> isOf(kept, queued, runs))
                .map(RecipeFiles.Kept::recipe)
                .orElseGet(() -> piecedTogether(family, queued, runs));
    }

    /** Slurm is asked only if a kept recipe has one, to make sure that it is this job's. */
    public Optional<Lineage> lineage(JobId job) {
        return new RecipeFiles(host, caller)
                .find(job)
                .map(kept -> kept.recipe().lineage())
                .map(_ -> find(job).lineage());
    }

    /** A requeue gives a job a new time of submission, and only the accounts keep the first. */
    private static boolean isOf(RecipeFiles.Kept kept, List<QueueRow> queued, List<Table.Row> runs) {
        List<Instant> submits = Stream.concat(
                        queued.stream()
                                .filter(job -> job.count("RestartCnt") == 0)
                                .map(job -> job.row().time("SubmitTime")),
                        runs.stream().map(run -> run.time("Submit")))
                .flatMap(Optional::stream)
                .toList();
        return submits.isEmpty()
                || submits.stream()
                        .anyMatch(time ->
                                Duration.between(time, kept.queued()).abs().compareTo(SLACK) < 0);
    }

    private Recipe piecedTogether(JobId job, List<QueueRow> queued, List<Table.Row> runs) {
        if (queued.isEmpty() && runs.isEmpty()) {
            throw new Problem("there is no job " + job + " on this target");
        }
        String folder = (runs.isEmpty() ? queued.getFirst().row() : runs.getLast()).text("WorkDir");
        List<String> line =
                runs.isEmpty() ? List.of() : Text.words(runs.getLast().text("SubmitLine"), ' ');
        if (!queued.stream().allMatch(Queue::isBatch)
                || (!line.isEmpty() && PathNames.nameOf(line.getFirst()).matches("srun|salloc"))) {
            throw Recipe.hasNoScript(job);
        }
        Arguments given = parsed(line);
        List<String> operands = given.has("wrap") ? List.of("wrap") : given.operands();
        String name = operands.isEmpty() ? "sbatch" : operands.getFirst();
        var doubts = new ArrayList<>(
                List.of(
                        line.isEmpty()
                                ? "berth did not send the job, and Slurm does not tell its command line, so any options and arguments are missing"
                                : "berth did not send the job, and Slurm keeps its command line without quotes, so a word with a space in it is split"));
        String script = slurmsCopy(job, !queued.isEmpty()).orElseGet(() -> {
            doubts.add("Slurm keeps no copy of the script, so this is " + Text.shownWord(name) + " as it is now");
            return fileAsItIs(job, PathNames.resolve(folder, name));
        });
        // The folder that Slurm tells is the one that --chdir led to.
        return new Recipe(
                name,
                script,
                Recipe.optionsOf(given.without("chdir"), Arguments.NONE),
                operands.stream().skip(1).toList(),
                folder,
                doubts);
    }

    /** Whatever follows --wrap on the line may have been part of its value. */
    private static Arguments parsed(List<String> line) {
        try {
            List<String> words = line.stream()
                    .skip(1)
                    .takeWhile(word -> !word.matches("--wrap(=.*)?"))
                    .toList();
            return LenientOptions.ofCommandLine(
                    JobOptions.SBATCH,
                    words.size() < line.size() - 1
                            ? Stream.concat(words.stream(), Stream.of("--wrap="))
                                    .toList()
                            : words);
        } catch (BadOption _) {
            return Arguments.NONE;
        }
    }

    /** The controller has it until some minutes after the end, and the accounts if the site stores scripts. */
    private Optional<String> slurmsCopy(JobId job, boolean queued) {
        if (queued) {
            return slurm.look(Question.aboutHistory(List.of("scontrol", "write", "batch_script", job.toString(), "-")))
                    .ifGiven()
                    .filter(text -> text.contains("#!"))
                    .map(text -> text.substring(text.indexOf("#!")));
        }
        return slurm.look(Question.aboutHistory(List.of("sacct", "--batch-script", "--jobs=" + job)))
                .ifGiven()
                .map(STORED_SCRIPT::matcher)
                .filter(Matcher::find)
                .map(found -> found.group(1));
    }

    private String fileAsItIs(JobId job, String path) {
        String text = Text.decode(host.piece(path, 0, BatchScript.LARGEST_BYTES).bytes());
        if (!text.startsWith("#!")) {
            throw new Problem("the script of job " + job + " is not to be had: berth did not send the job, "
                    + "Slurm gives you no copy, and its file is gone or cannot be read");
        }
        return text;
    }
}
