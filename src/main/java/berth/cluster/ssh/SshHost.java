package berth.cluster.ssh;

import berth.engine.Host;
import berth.engine.Piece;
import berth.engine.TargetFiles;
import berth.model.PathNames;
import berth.model.Text;
import berth.model.User;
import berth.os.ShellText;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The far side's files and commands. Each method is one request to requests.sh. */
final class SshHost implements Host {
    /** Enough to connect again after a short drop. */
    static final Duration BRIEFLY = Duration.ofSeconds(5);

    private static final Pattern FILE_FACTS = Pattern.compile("(\\d+)(?: (\\d{1,12})\\.(\\d{9})| .*)?\n");

    private final Sessions sessions;
    private final Login login;
    private final TargetFiles here;

    SshHost(Sessions sessions, TargetFiles here) {
        this.sessions = sessions;
        this.login = sessions.current().login();
        this.here = here;
    }

    /** Lines that end by becoming the command. Only the variables that differ are sent, and none shows in ps. */
    static String script(Session session, List<String> words, Map<String, String> environment, String folder) {
        return "cd " + Text.shellQuoted(folder.isEmpty() ? "/" : folder) + " 2>/dev/null || cd /\n"
                + ShellText.variables(session.login().environment(), environment)
                + "exec " + ShellText.words(words) + "\n";
    }

    @Override
    public Optional<Reply> run(Command command) {
        Session session = sessions.persisting(BRIEFLY, open -> open);
        return session.ask(
                script(session, command.words(), command.environment(), command.folder()), command.patience());
    }

    @Override
    public Status inspect(String path) {
        return inspectAll(List.of(path)).getFirst();
    }

    @Override
    public List<Status> inspectAll(List<String> paths) {
        return ask("berth_inspect " + ShellText.words(paths))
                .out()
                .lines()
                .map(line -> new Status(
                        Status.Kind.valueOf(line.substring(0, line.indexOf(' '))),
                        line.contains("w"),
                        line.contains("x")))
                .toList();
    }

    @Override
    public byte[] read(String path, int limit) throws IOException {
        return Text.encode(succeeded(ask("head -c " + limit + " " + Text.shellQuoted(path)))
                .out());
    }

    @Override
    public Map<String, byte[]> readAll(List<String> paths, int limit) {
        List<String> fields = sessions.persisting(
                BRIEFLY,
                session -> session.split(session.ask("berth_read " + limit + " " + ShellText.words(paths))
                        .out()));
        var contents = new LinkedHashMap<String, byte[]>();
        for (int i = 0; i < fields.size(); i++) {
            if (!fields.get(i).isEmpty()) {
                contents.put(paths.get(i), Text.encode(fields.get(i).substring(1)));
            }
        }
        return contents;
    }

    @Override
    public byte[] readInput(int limit) throws IOException {
        return here.readInput(limit);
    }

    @Override
    public Piece piece(String path, long offset, int limit) {
        String out = ask("berth_piece " + Text.shellQuoted(path) + " " + offset + " " + limit)
                .out();
        Matcher facts = FILE_FACTS.matcher(out);
        if (!facts.lookingAt()) {
            return Piece.NONE;
        }
        // Where stat cannot tell, the file counts as new, and only its size shows a change.
        Instant modified = facts.group(2) == null
                ? Instant.MAX
                : Instant.ofEpochSecond(Long.parseLong(facts.group(2)), Long.parseLong(facts.group(3)));
        return new Piece(Text.encode(out.substring(facts.end())), Long.parseLong(facts.group(1)), modified);
    }

    @Override
    public List<String> list(String folder) {
        return Text.words(ask("berth_list " + Text.shellQuoted(folder)).out(), '/').stream()
                .sorted()
                .toList();
    }

    @Override
    public void write(String path, byte[] content) throws IOException {
        succeeded(ask(ShellText.printing(Text.decode(content)) + " | berth_write "
                + ShellText.words(List.of(PathNames.folderOf(path), path))));
    }

    @Override
    public User user() {
        return login.user();
    }

    @Override
    public Optional<String> release() {
        return login.release();
    }

    /** For a script that is safe to repeat. */
    Reply ask(String script) {
        return sessions.persisting(BRIEFLY, session -> session.ask(script));
    }

    /** A utility ends its complaint with the cause in the system's words. */
    static Reply succeeded(Reply reply) throws IOException {
        if (reply.status() != 0) {
            throw new IOException(Text.printable(reply.errors().strip().replaceFirst("(?s).*: ", "")));
        }
        return reply;
    }
}
