package berth.cli;

import berth.cluster.Answers;
import berth.cluster.LoginNode;
import berth.cluster.RealPrograms;
import berth.cluster.SlurmEngine;
import berth.cluster.ThisLoginNode;
import berth.cluster.ssh.Connection;
import berth.cluster.ssh.SshLoginNode;
import berth.cluster.ssh.SshTarget;
import berth.cluster.ssh.Workplace;
import berth.engine.LocalHost;
import berth.engine.Venue;
import berth.model.Caller;
import berth.model.Problem;
import berth.os.Release;
import berth.service.Target;
import berth.service.client.ServiceClient;
import berth.service.client.ServiceEngine;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/** What every command is given. It is the one place where the kind of target matters. */
public record Context(Caller caller, Console console, Release release) {
    /** A real Slurm's login node, and the caller as there. */
    public record Cluster(LoginNode node, Caller caller, Optional<Connection> connection, List<String> notes) {}

    public Target target(Optional<String> option) {
        return Target.of(option, caller, release);
    }

    public ServiceClient service(Target target) {
        return new ServiceClient(target, caller, release);
    }

    /** Whether the target is a real Slurm, which has no service and no site file. */
    boolean isCluster(Optional<String> option) {
        return Target.isCluster(Target.named(option, caller));
    }

    /** Empty unless the target is reached over ssh. It is not opened yet. */
    public Optional<Connection> connection(Optional<String> option) {
        return Optional.of(Target.named(option, caller))
                .filter(SshTarget::isOne)
                .map(named -> new Connection(SshTarget.parse(named), programs(), console::say));
    }

    /** Over ssh this logs in, so a command calls it once. {@code here} is the machine that the user is at. */
    public Venue venue(Optional<String> option, LocalHost here) {
        return venue(option, here, (_, _) -> {});
    }

    /** As {@link #venue}, with a working folder for a job there. {@code sync} copies the project to it. */
    public Venue venueForJob(Optional<String> option, LocalHost here, boolean sync) {
        String named = Target.named(option, caller);
        if (sync && !SshTarget.isOne(named)) {
            console.warn(
                    "--sync has no effect here, since the job sees this machine's files; it is for ssh:// targets");
        } else if (sync && Workplace.of(SshTarget.parse(named), caller).holdsHome()) {
            throw new Problem("--sync would copy your whole home folder; change to the project's folder first");
        }
        return venue(option, here, (node, workplace) -> {
            if (sync) {
                node.copy(workplace, programs());
            }
            node.make(workplace);
        });
    }

    public Cluster cluster(Optional<String> option, LocalHost here) {
        return cluster(option, here, (_, _) -> {});
    }

    public RealPrograms programs() {
        return new RealPrograms(release, caller);
    }

    private Venue venue(Optional<String> option, LocalHost here, BiConsumer<SshLoginNode, Workplace> preparation) {
        if (!isCluster(option)) {
            return new Venue(
                    new ServiceEngine(service(target(option)), here, console::warn), here, caller, true, List.of());
        }
        Cluster cluster = cluster(option, here, preparation);
        String name = cluster.connection.map(ssh -> ssh.target().name()).orElse(SlurmEngine.TARGET);
        var engine = new SlurmEngine(cluster.node, cluster.caller, Answers.of(caller, name), console::warn);
        return new Venue(engine, cluster.node.files(), cluster.caller, cluster.connection.isEmpty(), cluster.notes);
    }

    private Cluster cluster(Optional<String> option, LocalHost here, BiConsumer<SshLoginNode, Workplace> preparation) {
        Optional<Connection> connection = connection(option);
        if (connection.isEmpty()) {
            return new Cluster(new ThisLoginNode(here, release, caller), caller, connection, List.of());
        }
        Workplace workplace = Workplace.of(connection.get().target(), caller);
        var node = new SshLoginNode(connection.get(), here, console::say);
        preparation.accept(node, workplace);
        Caller far = node.callerIn(workplace, caller);
        return new Cluster(node, far, connection, node.notesOn(workplace, far));
    }
}
