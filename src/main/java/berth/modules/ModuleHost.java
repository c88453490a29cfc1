package berth.modules;

import berth.engine.Host;
import berth.model.Problem;
import berth.model.Text;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The machine that a target's modules are on, which may be at the far end of a network. */
record ModuleHost(Host host) {
    private static final int MOST_BYTES_OF_A_FILE = 256 << 10;

    /** Throws a {@link Problem} if the time runs out, and then leaves nothing running. */
    Host.Reply run(List<String> words, Map<String, String> environment, String folder, Duration patience) {
        return host.run(new Host.Command(words, environment, folder, patience))
                .orElseThrow(() -> new Problem(Text.printable(words.getFirst())
                        + " gave no answer in time; a module file may hang, or its disk be slow"));
    }

    /** By path, for the module files that can be read. */
    Map<String, String> texts(List<String> files) {
        var texts = new HashMap<String, String>();
        host.readAll(files.stream().filter(file -> file.startsWith("/")).toList(), MOST_BYTES_OF_A_FILE)
                .forEach((file, bytes) -> texts.put(file, Text.decode(bytes)));
        return texts;
    }

    /** Those of the paths that pass the test, in their order. */
    List<String> those(List<String> paths, Predicate<Host.Status> test) {
        List<Host.Status> statuses = host.inspectAll(paths);
        return IntStream.range(0, paths.size())
                .filter(i -> test.test(statuses.get(i)))
                .mapToObj(paths::get)
                .toList();
    }
}
