package berth.cli;

import berth.model.Text;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "doctor",
        description = "Say what berth finds on this machine or the cluster, and what is wrong with it.")
final class DoctorCommand implements Callable<Integer> {
    private record Report(List<Doctor.Finding> findings) {}

    @ParentCommand
    @SuppressWarnings("NullAway.Init")
    BerthCommand berth;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Override
    public Integer call() {
        List<Doctor.Finding> findings = berth.isOnCluster()
                ? ClusterExam.of(berth.context, Optional.ofNullable(berth.on))
                : new Doctor(berth.context, berth.target()).examine();
        Console console = berth.context.console();
        if (json) {
            console.printJson(new Report(findings));
        } else {
            findings.forEach(finding -> console.print("%-8s %-9s %s\n"
                    .formatted(finding.level().label(), finding.topic(), Text.printable(finding.detail()))));
        }
        return findings.stream().anyMatch(finding -> finding.level() == Doctor.Level.PROBLEM) ? 1 : 0;
    }
}
