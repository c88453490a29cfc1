package berth.cluster.sampling;

import berth.engine.Host;
import berth.model.Caller;
import berth.model.Problem;
import berth.model.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The user's sample files, read from wherever berth runs. */
record SampleFolder(Host host, Caller caller) {
    /** Holds all but the series, unless a node has many devices. */
    private static final int USUAL_HEAD_BYTES = 32 << 10;

    private static final int FILES_AT_ONCE = 500;

    /** Empty for a caller that has no home. */
    static Optional<String> pathFor(Caller caller) {
        Optional<String> chosen = caller.variable("BERTH_SAMPLE_DIR");
        if (chosen.isPresent() && !chosen.get().startsWith("/")) {
            throw new Problem("BERTH_SAMPLE_DIR must be an absolute path, not " + Text.shownWord(chosen.get()));
        }
        return chosen.or(() -> caller.stateFolder()).map(own -> own + "/samples");
    }

    List<SampleName> list() {
        return pathFor(caller).map(host::list).orElse(List.of()).stream()
                .flatMap(name -> SampleName.parse(name).stream())
                .toList();
    }

    /** Leaves out those that are missing or cannot be read. */
    List<SampleFile> read(List<SampleName> names, boolean withSeries) {
        List<String> paths = pathFor(caller).stream()
                .flatMap(own -> names.stream().map(name -> own + "/" + name))
                .toList();
        var files = new ArrayList<SampleFile>();
        List<String> cut = withSeries ? paths : read(paths, USUAL_HEAD_BYTES, false, files::add);
        var _ = read(cut, SampleFile.LARGEST_BYTES, withSeries, files::add);
        return files;
    }

    /** Returns the paths of those that the limit cut too short. */
    private List<String> read(List<String> paths, int limit, boolean withSeries, Consumer<SampleFile> found) {
        var cut = new ArrayList<String>();
        for (int first = 0; first < paths.size(); first += FILES_AT_ONCE) {
            host.readAll(paths.subList(first, Math.min(paths.size(), first + FILES_AT_ONCE)), limit)
                    .forEach((path, bytes) -> SampleFile.read(bytes, withSeries).ifPresentOrElse(found, () -> {
                        if (bytes.length == limit) {
                            cut.add(path);
                        }
                    }));
        }
        return cut;
    }
}
