package berth.service.calls;

import berth.engine.Host;
import berth.engine.TargetFiles;
import berth.model.Text;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** What a client saw of its user's files, from which the service answers the same questions without opening any. */
public record SeenFiles(Map<String, Host.Status> statuses, Map<String, String> contents) implements TargetFiles {
    private static final String INPUT = "";

    public SeenFiles() {
        this(new HashMap<>(), new HashMap<>());
    }

    /** The real files, with each answer kept here. */
    public TargetFiles noting(TargetFiles real) {
        return new TargetFiles() {
            @Override
            public Host.Status inspect(String path) {
                return statuses.computeIfAbsent(path, real::inspect);
            }

            @Override
            public byte[] read(String path, int limit) throws IOException {
                return keep(path, real.read(path, limit));
            }

            @Override
            public byte[] readInput(int limit) throws IOException {
                return keep(INPUT, real.readInput(limit));
            }
        };
    }

    @Override
    public Host.Status inspect(String path) {
        return statuses.getOrDefault(path, new Host.Status(Host.Status.Kind.MISSING, false, false));
    }

    @Override
    public byte[] read(String path, int limit) throws IOException {
        String content = contents.get(path);
        if (content == null) {
            throw new IOException("No such file or directory");
        }
        byte[] bytes = Text.encode(content);
        return Arrays.copyOf(bytes, Math.min(bytes.length, limit));
    }

    @Override
    public byte[] readInput(int limit) throws IOException {
        return read(INPUT, limit);
    }

    private byte[] keep(String path, byte[] content) {
        contents.put(path, Text.decode(content));
        return content;
    }
}
