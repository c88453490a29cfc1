package berth.cluster.ssh;

import berth.engine.Futures;
import berth.engine.Host;
import berth.engine.Unreachable;
import berth.model.Text;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Runs a command exactly once, however often the connection drops. It is claimed by making a folder, and its reply is
 * kept there, so asking again gives the first reply. The folder is in the home, since the next login may land on another
 * of the cluster's login nodes.
 */
record Once(Sessions sessions, String folder) {
    /** How long a connection may stay down before berth stops waiting for the reply. */
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(300);

    /** Empty if the home folder cannot be written, as when it is over its quota. */
    static Optional<Once> prepare(Sessions sessions) {
        return sessions.persisting(SshHost.BRIEFLY, session -> {
            String folder = session.login().absolute(".local/state/berth/submits/" + UUID.randomUUID());
            String script = "umask 077; mkdir -p %1$s && echo 1 >%1$s/version || { rm -rf %1$s; false; }"
                    .formatted(Text.shellQuoted(folder));
            return session.ask(script).status() == 0 ? Optional.of(new Once(sessions, folder)) : Optional.empty();
        });
    }

    /** Empty if it gave no reply in its time. {@code script} writes the lines that become the command. */
    Optional<Host.Reply> run(Function<Session, String> script, Duration patience, @Nullable Pattern enough) {
        String quoted = Text.shellQuoted(folder);
        Optional<Host.Reply> reply = sessions.persisting(PATIENCE, session -> {
            CompletableFuture<Optional<Host.Reply>> end = Futures.inBackground(() ->
                    session.ask("berth_work() {\n" + script.apply(session) + "}\nberth_once " + quoted, patience));
            return enough == null ? Futures.join(end) : heardEnough(session, end, enough);
        });
        try {
            // With the folder gone, a request that is still on its way can claim nothing.
            sessions.current().ask("rm -rf " + quoted);
        } catch (Unreachable _) {
            // A few small files stay behind.
        }
        return reply;
    }

    private Optional<Host.Reply> heardEnough(
            Session session, CompletableFuture<Optional<Host.Reply>> end, Pattern enough) {
        while (!end.isDone()) {
            Host.Reply soFar = session.ask("cd " + Text.shellQuoted(folder) + " && cat out && cat err >&2");
            if (enough.matcher(soFar.out()).find()) {
                session.ask("berth_end_once " + Text.shellQuoted(folder));
                return Optional.of(new Host.Reply(0, soFar.out(), soFar.errors()));
            }
            LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
        }
        return Futures.join(end);
    }
}
