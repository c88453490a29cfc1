package berth.dialect.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import berth.dialect.StepNews.Broken;
import berth.engine.Host;
import berth.engine.TargetFiles;
import berth.model.Allocation;
import berth.model.Caller;
import berth.model.Job;
import berth.model.Outcome;
import berth.model.PathNames;
import berth.model.Step;
import berth.model.Text;
import berth.slurm.option.Arguments;
import berth.slurm.option.InheritedOptions;
import berth.slurm.option.JobOptions;
import berth.slurm.option.Option;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Says why a step's MPI ranks cannot go on, and what to run instead. */
record MpiFailures(Caller caller, Arguments options, Job job, Step step) {
    /** Options that sbatch has too, but which would mean something else there. */
    private static final Set<String> ONLY_FOR_SRUN =
            Set.of("wait", "input", "output", "error", "gpu-bind", "tres-bind");

    private static final int LONGEST_QUOTE = 40;

    /** Enough to see past a wrapper such as {@code berth pin}, and to reach the names of a program's libraries. */
    private static final int WORDS_LOOKED_AT = 8;

    private static final int BYTES_LOOKED_AT = 1 << 20;

    String explain(Broken broken) {
        String culprit =
                "%s: task %d ".formatted(step.tasks().get(broken.task()).share().node(), broken.task());
        String detail = broken.detail();
        return switch (broken.fault()) {
            case ABORTED -> culprit + "called MPI_Abort, which ends the step";
            case LEFT -> culprit + "ended without MPI_Finalize, which ends the step";
            case ABSENT -> culprit + "ended without MPI_Init, in which the others would wait for ever";
            case TOO_LONG -> culprit + "sent a PMI request of more than " + detail + " bytes";
            case TOO_MANY -> culprit + "put more than " + detail + " values into PMI";
            case UNREAD -> culprit + "sends PMI requests and does not read the answers";
            case UNKNOWN ->
                culprit
                        + "sent the PMI request \"%s\", which srun does not serve\n"
                                .formatted(
                                        Text.printable(detail.substring(0, Math.min(detail.length(), LONGEST_QUOTE))))
                        + "to spawn processes or publish names, run: " + mpirunLine();
            case PMIX ->
                "this program's MPI needs PMIx, as Open MPI does, and srun serves only PMI-1 and PMI-2\n"
                        + "run this instead: " + mpirunLine();
        };
    }

    /**
     * With no server to call, Open MPI 4 fails by itself with exit code 1, and advises rebuilding it. Only the program's
     * file can then tell what it was.
     */
    Optional<String> explain(Outcome outcome, TargetFiles files) {
        boolean mayBeOpenMpi = outcome.exitCode() == 1
                && options.operands().stream().map(PathNames::nameOf).noneMatch(name -> name.matches("mpi(run|exec).*"))
                && options.operands().stream()
                        .limit(WORDS_LOOKED_AT)
                        .anyMatch(word -> needsOpenMpi(caller.absolute(word), files));
        return mayBeOpenMpi
                ? Optional.of(
                        "if MPI_Init failed because this program uses Open MPI, run this instead: " + mpirunLine())
                : Optional.empty();
    }

    private static boolean needsOpenMpi(String path, TargetFiles files) {
        Host.Status status = files.inspect(path);
        try {
            return status.kind() == Host.Status.Kind.FILE
                    && status.executable()
                    && new String(files.read(path, BYTES_LOOKED_AT), ISO_8859_1).contains("\0libmpi.so.40\0");
        } catch (IOException _) {
            return false;
        }
    }

    private String mpirunLine() {
        boolean isAJobOfItsOwn = step.key().equals(job.origin().key());
        var words = new ArrayList<String>();
        if (isAJobOfItsOwn) {
            words.add("berth run");
            caller.variable("BERTH_ON")
                    .filter(target -> !target.equals("local"))
                    .ifPresent(target -> words.add("--on " + Text.shownWord(target)));
            words.addAll(jobOptions());
            words.add("--");
        }
        words.add("mpirun");
        String hosts = hosts(step.allocation());
        if (!hosts.equals(hosts(job.allocation().orElse(step.allocation())))) {
            words.add("--oversubscribe --host " + hosts);
        }
        if (options.has("multi-prog")) {
            words.add("-n COUNT PROGRAM : -n COUNT PROGRAM");
        } else {
            words.add("-n " + step.allocation().taskCount());
            pinning().ifPresent(words::add);
            options.operands().forEach(word -> words.add(Text.shownWord(word)));
        }
        return String.join(" ", words);
    }

    /** srun's binding of GPUs does not reach the ranks of mpirun. */
    private Optional<String> pinning() {
        boolean implied = options.has("gpus-per-task") || options.has("ntasks-per-gpu");
        String rule = InheritedOptions.gpuBinding(options).orElse(implied ? "single" : "none");
        return rule.endsWith("none")
                        || PathNames.nameOf(options.operands().getFirst()).equals("berth")
                ? Optional.empty()
                : Optional.of(rule.endsWith("tile") ? "berth pin --cell tile --" : "berth pin --");
    }

    private List<String> jobOptions() {
        return JobOptions.SBATCH.options().stream()
                .map(Option::name)
                .filter(name -> options.isWritten(name) && !ONLY_FOR_SRUN.contains(name))
                .map(name -> "--" + name
                        + options.name(name)
                                .map(value -> "=" + Text.shownWord(value))
                                .orElse(""))
                .toList();
    }

    private static String hosts(Allocation allocation) {
        return allocation.shares().stream()
                .map(share -> share.node() + ":" + share.tasks())
                .collect(joining(","));
    }
}
