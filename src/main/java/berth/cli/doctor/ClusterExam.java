package berth.cli.doctor;

import berth.cli.Context;
import berth.cli.doctor.Finding.Level;
import berth.cluster.LoginNode;
import berth.cluster.ssh.Connection;
import berth.engine.Host;
import berth.engine.LocalHost;
import berth.model.Problem;
import berth.model.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What {@code doctor} asks of a real Slurm, here or over ssh. */
final class ClusterExam {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Context context;
    private final Context.Cluster cluster;
    private final List<Finding> findings = new ArrayList<>();

    private ClusterExam(Context context, Context.Cluster cluster) {
        this.context = context;
        this.cluster = cluster;
    }

    static List<Finding> of(Context context, Optional<String> option) {
        try {
            return new ClusterExam(context, context.cluster(option, new LocalHost())).examine();
        } catch (Problem problem) {
            return List.of(new Finding(Level.PROBLEM, "login", oneLine(problem.getMessage())));
        }
    }

    private List<Finding> examine() {
        cluster.connection()
                .ifPresentOrElse(
                        this::overSsh,
                        () -> add(
                                Level.OK,
                                "target",
                                "the real Slurm on your PATH; for berth's own queue, give --on local"));
        List<LoginNode.Reply> replies = cluster.node()
                .runAll(Stream.of("sbatch --version", "scontrol ping", "sacct --noheader --allocations --jobs=1")
                        .map(line -> new LoginNode.Command(
                                Text.words(line, ' '), cluster.caller().environment(), "/", "", null, PATIENCE))
                        .toList());
        LoginNode.Reply version = replies.getFirst();
        if (version.status() != 0) {
            add(Level.PROBLEM, "slurm", version.complaint());
            return findings;
        }
        add(Level.OK, "slurm", lineWith("slurm", version).orElse("its commands run"));
        LoginNode.Reply ping = replies.get(1);
        lineWith(" is UP", ping)
                .ifPresentOrElse(
                        _ -> add(Level.OK, "queue", "the controller answers"),
                        () -> add(
                                Level.PROBLEM,
                                "queue",
                                "the controller does not answer: "
                                        + lineWith(" is DOWN", ping).orElseGet(ping::complaint)));
        LoginNode.Reply accounts = replies.get(2);
        if (accounts.status() == 0) {
            add(Level.OK, "accounts", "sacct answers");
        } else {
            add(
                    Level.NOTE,
                    "accounts",
                    "sacct does not answer, so ended jobs are soon forgotten: " + accounts.complaint());
        }
        return findings;
    }

    private void overSsh(Connection connection) {
        Host host = cluster.node().files();
        String name = connection.target().host();
        add(
                Level.OK,
                "login",
                "%s on %s, with %s, over %s"
                        .formatted(
                                host.user().name(),
                                name,
                                cluster.caller().variable("SHELL").orElse("/bin/sh"),
                                connection.isUsersOwn()
                                        ? "your own ControlMaster"
                                        : "a connection that berth's commands share"));
        if (cluster.notes().isEmpty()) {
            add(Level.OK, "folder", "this folder is " + cluster.caller().folder() + " there");
        } else {
            cluster.notes().forEach(note -> add(Level.NOTE, "folder", note));
        }
        host.release()
                .ifPresentOrElse(
                        folder -> add(Level.OK, "berth", "unpacked in " + folder + " there"),
                        () -> add(
                                Level.NOTE,
                                "berth",
                                "not on " + name
                                        + ", so jobs' GPUs are not sampled and jobs cannot call berth pin; unpack it as ~/berth there"));
        boolean there = host.run(new Host.Command(
                        List.of("rsync", "--version"), cluster.caller().environment(), "/", PATIENCE))
                .filter(reply -> reply.status() == 0)
                .isPresent();
        if (there && context.programs().find("rsync").isPresent()) {
            add(Level.OK, "sync", "rsync is on both sides");
        } else {
            add(Level.NOTE, "sync", "run --sync needs rsync, which is not on " + (there ? "this machine" : name));
        }
    }

    private static Optional<String> lineWith(String text, LoginNode.Reply reply) {
        return reply.out().lines().filter(line -> line.contains(text)).findFirst();
    }

    private void add(Level level, String topic, String detail) {
        findings.add(new Finding(level, topic, oneLine(detail)));
    }

    private static String oneLine(String text) {
        return text.strip().replace("\n", "; ");
    }
}
