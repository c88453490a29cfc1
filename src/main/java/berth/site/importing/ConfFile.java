package berth.site.importing;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import berth.model.PathNames;
import berth.model.Problem;
import berth.model.Text;
import berth.os.Disk;
import berth.site.Omissions;
import berth.site.toml.SettingsText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads slurm.conf or gres.conf into lines, without comments and with continued lines and Include resolved. */
final class ConfFile {
    private static final int MOST_FILES = 1000;
    private static final int DEEPEST_INCLUDE = 16;
    private static final Pattern INCLUDE = Pattern.compile("(?i)include\\s+\"?([^\"]+?)\"?");
    private static final Pattern COMMENT = Pattern.compile("(?<!\\\\)#.*", Pattern.DOTALL);

    private final Path folder;
    private final Omissions omissions;
    private final List<ConfLine> lines = new ArrayList<>();
    private int files;

    private ConfFile(Path folder, Omissions omissions) {
        this.folder = folder;
        this.omissions = omissions;
    }

    static List<ConfLine> read(Path file, Omissions omissions) {
        var reader = new ConfFile(requireNonNullElse(file.getParent(), file), omissions);
        reader.add(file, 0);
        return reader.lines;
    }

    private void add(Path file, int depth) {
        List<String> physical =
                SettingsText.read(file, "Slurm configuration file").lines().toList();
        String name = SettingsText.nameOf(file);
        int next = 0;
        while (next < physical.size()) {
            String place = name + ", line " + (next + 1);
            var logical = new StringBuilder();
            boolean continues = true;
            while (continues && next < physical.size()) {
                String part =
                        COMMENT.matcher(physical.get(next++)).replaceFirst("").stripTrailing();
                continues = part.endsWith("\\");
                logical.append(part, 0, part.length() - (continues ? 1 : 0));
            }
            add(place, logical.toString().replace("\\#", "#").strip(), depth);
        }
    }

    private void add(String place, String text, int depth) {
        Matcher include = INCLUDE.matcher(text);
        if (include.matches()) {
            include(place, include.group(1), depth + 1);
        } else if (!text.isEmpty()) {
            ConfLine line = ConfLine.parse(place, text);
            // Within a value, one of these would hide the next key or become part of a name.
            if (SettingsText.hasLookalike(text)) {
                throw line.problem(SettingsText.LOOKALIKE_ADVICE);
            }
            lines.add(line);
        }
    }

    private void include(String place, String written, int depth) {
        String name = written.replace("%c", clusterName());
        List<Path> found = find(name);
        if (found.isEmpty()) {
            omissions.add("the included file " + name, "it is not on this machine; copy it beside slurm.conf");
        }
        for (Path file : found) {
            if (depth > DEEPEST_INCLUDE || ++files > MOST_FILES) {
                throw new Problem("%s: Include may go %d deep and name %d files at most; does a file include itself?"
                        .formatted(place, DEEPEST_INCLUDE, MOST_FILES));
            }
            add(file, depth);
        }
    }

    /** A configuration that was copied from a cluster still has that cluster's paths, so the copy is tried first. */
    private List<Path> find(String name) {
        String beside = Disk.name(folder);
        var candidates = new ArrayList<String>();
        if (name.startsWith("/")) {
            for (int slash = 0; slash >= 0; slash = name.indexOf('/', slash + 1)) {
                candidates.add(beside + name.substring(slash));
            }
        }
        candidates.add(PathNames.resolve(beside, name));
        return candidates.stream()
                .map(ConfFile::matching)
                .filter(paths -> !paths.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    private static List<Path> matching(String path) {
        String name = PathNames.nameOf(path);
        if (!name.contains("*")) {
            return Stream.of(Disk.path(path)).filter(Files::isRegularFile).toList();
        }
        Pattern glob = Pattern.compile(
                Text.split(name, '*').stream().map(Pattern::quote).collect(joining(".*")));
        try (Stream<Path> all = Files.list(Disk.path(PathNames.folderOf(path)))) {
            return all.filter(file ->
                            glob.matcher(PathNames.nameOf(Disk.name(file))).matches())
                    .filter(Files::isRegularFile)
                    .sorted()
                    .toList();
        } catch (IOException noSuchFolder) {
            return List.of();
        }
    }

    private String clusterName() {
        return lines.stream()
                .flatMap(line -> line.text("ClusterName").stream())
                .findFirst()
                .orElse("%c");
    }
}
