package berth.cli.doctor;

import berth.cli.Console;
import berth.cli.Root;
import berth.cli.doctor.Finding.Level;
import berth.model.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "doctor",
        description = "Say what berth finds on this machine or the cluster, and what is wrong with it.")
public final class DoctorCommand implements Callable<Integer> {
    private record Report(List<Finding> findings) {}

    @ParentCommand
    @SuppressWarnings("NullAway.Init")
    Root root;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Override
    public Integer call() {
        var findings = new ArrayList<>(
                root.isOnCluster()
                        ? ClusterExam.of(root.context(), root.on())
                        : new Doctor(root.context(), root.target()).examine());
        // berth's runtime has no other archive of classes to share.
        if (!System.getProperty("java.vm.info").contains("sharing")) {
            findings.add(
                    new Finding(
                            Level.NOTE,
                            "release",
                            "Java ignores its start-up cache, so commands are slow;"
                                    + " a copy of berth must keep its files' times, so unpack it again or copy it with `cp -a`"));
        }
        Console console = root.context().console();
        if (json) {
            console.printJson(new Report(findings));
        } else {
            findings.forEach(finding -> console.print(
                    "%-8s %-9s %s\n".formatted(finding.level(), finding.topic(), Text.printable(finding.detail()))));
        }
        return findings.stream().anyMatch(finding -> finding.level() == Level.PROBLEM) ? 1 : 0;
    }
}
