package berth.cli;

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
    private final List<Doctor.Finding> findings = new ArrayList<>();

    private ClusterExam(Context context, Context.Cluster cluster) {
        this.context = context;
        this.cluster = cluster;
    }

    static List<Doctor.Finding> of(Context context, Optional<String> option) {
        try {
            return new ClusterExam(context, context.cluster(option, new LocalHost())).examine();
        } catch (Problem problem) {
            return List.of(new Doctor.Finding(Doctor.Level.PROBLEM, "login", oneLine(problem.getMessage())));
        }
    }

    private List<Doctor.Finding> examine() {
        cluster.connection()
                .ifPresentOrElse(
                        this::overSsh,
                        () -> add(
                                Doctor.Level.OK,
                                "target",
                                "the real Slurm on your PATH; for berth's own queue, give --on local"));
        List<LoginNode.Reply> replies = cluster.node()
                .runAll(Stream.of("sbatch --version", "scontrol ping", "sacct --noheader --allocations --jobs=1")
                        .map(line -> new LoginNode.Command(
                                Text.words(line, ' '), cluster.caller().environment(), "/", "", null, PATIENCE))
                        .toList());
        LoginNode.Reply version = replies.getFirst();
        if (version.status() != 0) {
            add(Doctor.Level.PROBLEM, "slurm", version.complaint());
            return findings;
        }
        add(Doctor.Level.OK, "slurm", lineWith("slurm", version).orElse("its commands run"));
        LoginNode.Reply ping = replies.get(1);
        lineWith(" is UP", ping)
                .ifPresentOrElse(
                        _ -> add(Doctor.Level.OK, "queue", "the controller answers"),
                        () -> add(
                                Doctor.Level.PROBLEM,
                                "queue",
                                "the controller does not answer: "
                                        + lineWith(" is DOWN", ping).orElseGet(ping::complaint)));
        LoginNode.Reply accounts = replies.get(2);
        if (accounts.status() == 0) {
            add(Doctor.Level.OK, "accounts", "sacct answers");
        } else {
            add(
                    Doctor.Level.NOTE,
                    "accounts",
                    "sacct does not answer, so ended jobs are soon forgotten: " + accounts.complaint());
        }
        return findings;
    }

    private void overSsh(Connection connection) {
        Host host = cluster.node().files();
        String name = connection.target().host();
        add(
                Doctor.Level.OK,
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
            add(Doctor.Level.OK, "folder", "this folder is " + cluster.caller().folder() + " there");
        } else {
            cluster.notes().forEach(note -> add(Doctor.Level.NOTE, "folder", note));
        }
        host.release()
                .ifPresentOrElse(
                        folder -> add(Doctor.Level.OK, "berth", "unpacked in " + folder + " there"),
                        () -> add(
                                Doctor.Level.NOTE,
                                "berth",
                                "not on " + name
                                        + ", so jobs' GPUs are not sampled and jobs cannot call berth pin; unpack it as ~/berth there"));
        boolean there = host.run(new Host.Command(
                        List.of("rsync", "--version"), cluster.caller().environment(), "/", PATIENCE))
                .filter(reply -> reply.status() == 0)
                .isPresent();
        if (there && context.programs().find("rsync").isPresent()) {
            add(Doctor.Level.OK, "sync", "rsync is on both sides");
        } else {
            add(
                    Doctor.Level.NOTE,
                    "sync",
                    "run --sync needs rsync, which is not on " + (there ? "this machine" : name));
        }
    }

    private static Optional<String> lineWith(String text, LoginNode.Reply reply) {
        return reply.out().lines().filter(line -> line.contains(text)).findFirst();
    }

    private void add(Doctor.Level level, String topic, String detail) {
        findings.add(new Doctor.Finding(level, topic, oneLine(detail)));
    }

    private static String oneLine(String text) {
        return text.strip().replace("\n", "; ");
    }
}
