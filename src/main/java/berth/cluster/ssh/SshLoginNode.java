package berth.cluster.ssh;

import berth.cluster.LoginNode;
import berth.cluster.RealPrograms;
import berth.cluster.SlurmEngine;
import berth.engine.Host;
import berth.engine.TargetFiles;
import berth.engine.Unreachable;
import berth.model.Caller;
import berth.model.Problem;
import berth.model.Text;
import berth.os.ShellText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** A login node at the far end of a connection. Making one logs in. */
public final class SshLoginNode implements LoginNode {
    /** The status of a shell that has not found the program. */
    private static final int NOT_FOUND = 127;

    /** The variables of this side that hold there too. */
    private static final List<String> CARRIED = List.of("BERTH_SAMPLE", "BERTH_SAMPLE_DIR");

    private final Connection connection;
    private final Consumer<String> notices;
    private final Sessions sessions;
    private final Login login;
    private final SshHost host;

    public SshLoginNode(Connection connection, TargetFiles here, Consumer<String> notices) {
        this.connection = connection;
        this.notices = notices;
        this.sessions = new Sessions(connection, notices);
        this.login = sessions.current().login();
        this.host = new SshHost(sessions, here);
    }

    @Override
    public Host files() {
        return host;
    }

    @Override
    public Reply run(Command command) {
        String name = command.words().getFirst();
        boolean submits = name.equals("sbatch") && !command.words().contains("--test-only");
        try {
            return (submits ? Once.prepare(sessions) : Optional.<Once>empty())
                    .map(once -> submit(once, command))
                    .orElseGet(() -> attempt(command))
                    .map(reply -> reply.status() == NOT_FOUND && reply.errors().contains("not found")
                            ? new Reply(
                                    NOT_FOUND,
                                    "",
                                    notFound(name, connection.target().host()))
                            : Reply.of(reply))
                    .orElse(Reply.none(name));
        } catch (Unreachable lost) {
            return new Reply(1, "", String.valueOf(lost.getMessage()));
        }
    }

    @Override
    public Process start(List<String> words, Map<String, String> environment) {
        Session session = sessions.persisting(SshHost.BRIEFLY, open -> open);
        return connection.start(LoginShell.runningUnmarked(SshHost.script(session, words, environment, "/")));
    }

    /** The caller as a login there would be. If there is no such working folder, the home stands in. */
    public Caller callerIn(Workplace workplace, Caller near) {
        String folder = has(workplace) ? login.absolute(workplace.far()) : login.home();
        var variables = new LinkedHashMap<>(login.environment());
        CARRIED.forEach(name -> near.variable(name).ifPresent(value -> variables.put(name, value)));
        variables.put("PWD", folder);
        variables.put("BERTH_ON", SlurmEngine.TARGET);
        return new Caller(
                near.arguments(), variables, folder, login.umask(), near.session(), near.terminals(), List.of());
    }

    /** What a user should know of the folder that {@link #callerIn} has given. */
    public List<String> notesOn(Workplace workplace, Caller far) {
        return far.folder().equals(login.absolute(workplace.far()))
                ? List.of()
                : List.of(connection.target().host() + " has no folder " + workplace.shown()
                        + " yet, so paths were looked up from your home there; berth run --sync copies the project");
    }

    /** Makes the working folder if it is missing. */
    public void make(Workplace workplace) {
        String folder = Text.shellQuoted(login.absolute(workplace.far()));
        Host.Reply reply = host.ask("cd %1$s || { mkdir -p %1$s && cd %1$s && echo made; }".formatted(folder));
        if (reply.status() != 0) {
            throw new Problem(workplace.cannotMake(connection.target().host()));
        }
        if (!reply.out().isEmpty()) {
            notices.accept(workplace.madeEmpty(connection.target().host()));
        }
    }

    public void copy(Workplace workplace, RealPrograms programs) {
        new Sync(connection, host, programs, workplace.project(), login.absolute(workplace.farProject()), notices)
                .run();
    }

    static String notFound(String command, String host) {
        return host + " has no " + command
                + " on a login shell's PATH; have your start-up files there add Slurm's folder";
    }

    private boolean has(Workplace workplace) {
        Host.Status status = host.inspect(login.absolute(workplace.far()));
        return status.kind() == Host.Status.Kind.FOLDER && status.executable();
    }

    private Optional<Host.Reply> submit(Once once, Command command) {
        try {
            return once.run(session -> script(session, command), command.patience(), command.enough());
        } catch (Problem gaveUp) {
            throw new Problem(gaveUp.getMessage()
                    + "\nSlurm may have queued the job all the same; look with `squeue --me` before you try again");
        }
    }

    private Optional<Host.Reply> attempt(Command command) {
        Session session = sessions.persisting(SshHost.BRIEFLY, open -> open);
        return session.ask(script(session, command), command.patience());
    }

    private static String script(Session session, Command command) {
        String script = SshHost.script(session, command.words(), command.environment(), command.folder());
        return command.input().isEmpty() ? script : ShellText.printing(command.input()) + " | {\n" + script + "}\n";
    }
}
