package berth.advice.check.site;

import static java.util.stream.Collectors.joining;

import berth.advice.check.Subject;
import berth.model.Text;
import berth.slurm.option.JobOptions;
import berth.slurm.option.LenientOptions;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The corrections of all the site's rules, as options that override a script which is not to be edited. */
public final class FittingOptions {
    /** A command line cannot take an option back, but these values ask for nothing. An empty name is none. */
    private static final Map<String, String> AS_IF_LEFT_OUT = Map.ofEntries(
            Map.entry("gres", "none"),
            Map.entry("gpus", "0"),
            Map.entry("gpus-per-node", "0"),
            Map.entry("gpus-per-task", "0"),
            Map.entry("mem-per-gpu", "0"),
            Map.entry("tmp", "0"),
            Map.entry("sockets-per-node", "1"),
            Map.entry("cores-per-socket", "1"),
            Map.entry("extra-node-info", "*"));

    private FittingOptions() {}

    /** For a shell. Empty if the job fits as it is, or would not with them. */
    public static Optional<String> options(Subject subject) {
        List<String> words = subject.get(Diagnosis.OF).allRemedies().values().entrySet().stream()
                // With no GPU, this one has no effect.
                .filter(change -> !(change.getKey().equals("cpus-per-gpu")
                        && change.getValue().isEmpty()))
                .map(change -> "--" + change.getKey() + "="
                        + (change.getValue().isEmpty()
                                ? AS_IF_LEFT_OUT.getOrDefault(change.getKey(), "")
                                : change.getValue()))
                .toList();
        Subject overridden = subject.withCommandLine(
                LenientOptions.ofCommandLine(JobOptions.SBATCH, words).over(subject.commandLine()));
        boolean fits = !words.isEmpty()
                && overridden.clashes().size() <= subject.clashes().size()
                && Attempt.of(overridden).filter(Attempt::isAdmitted).isPresent();
        return fits
                ? Optional.of(words.stream().map(FittingOptions::forAShell).collect(joining(" ")))
                : Optional.empty();
    }

    private static String forAShell(String word) {
        return word.matches("[\\w=:,%./-]+") ? word : Text.shellQuoted(word);
    }
}
