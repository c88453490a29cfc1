package berth.site;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import berth.model.Problem;
import berth.model.Text;
import berth.os.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Unpacks a site file's modules for Lmod. A tree is named after its content and appears whole, so commands may race to
 * make it, and running jobs keep theirs when the site file changes.
 */
final class ModuleFiles {
    private ModuleFiles() {}

    /** The folders for MODULEPATH, below {@code state}. */
    static List<String> unpack(List<ModuleFolder> folders, Path state) {
        if (folders.isEmpty()) {
            return List.of();
        }
        Path tree = state.resolve("modules")
                .resolve(UUID.nameUUIDFromBytes(Text.encode(ModuleTables.text(folders)))
                        .toString());
        try {
            if (!Files.isDirectory(tree)) {
                write(folders, tree);
            }
        } catch (IOException failure) {
            throw new Problem("cannot unpack the site's modules in " + Text.printable(Disk.name(tree)) + ": "
                    + Disk.reason(failure));
        }
        return folders.stream()
                .filter(ModuleFolder::searched)
                .map(folder -> Disk.name(tree.resolve(folder.name())))
                .toList();
    }

    private static void write(List<ModuleFolder> folders, Path tree) throws IOException {
        Path trees = Files.createDirectories(
                requireNonNull(tree.getParent()),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        Path draft = Files.createTempDirectory(trees, "draft");
        try {
            for (ModuleFolder folder : folders) {
                Path place = Files.createDirectory(draft.resolve(folder.name()));
                for (ModuleFolder.Module module : folder.modules()) {
                    Path file = place.resolve(module.name() + ".lua");
                    Files.createDirectories(requireNonNull(file.getParent()));
                    Files.write(file, Text.encode(lua(module, tree)));
                    if (module.marked() || module.hidden()) {
                        Files.write(
                                file.resolveSibling(".modulerc.lua"),
                                Text.encode(marks(module)),
                                StandardOpenOption.CREATE,
                                StandardOpenOption.APPEND);
                    }
                }
            }
            Files.move(draft, tree, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException failure) {
            try (Stream<Path> all = Files.walk(draft)) {
                for (Path path : all.toList().reversed()) {
                    Files.delete(path);
                }
            }
            if (!Files.isDirectory(tree)) {
                throw failure;
            }
        }
    }

    private static String lua(ModuleFolder.Module module, Path tree) {
        String description = "Description: " + (module.description() + " (simulated: provides no software)").strip();
        return Stream.of(
                        Stream.of(call("whatis", description)),
                        module.families().stream().map(family -> call("family", family)),
                        module.conflicts().stream().map(other -> call("conflict", other)),
                        module.needs().stream()
                                .map(anyOf -> call(
                                        anyOf.size() == 1 ? "prereq" : "prereq_any", anyOf.toArray(String[]::new))),
                        module.opens().stream()
                                .map(folder -> call("prepend_path", "MODULEPATH", Disk.name(tree.resolve(folder)))),
                        module.loads().stream().map(other -> call("depends_on", other)))
                .flatMap(lines -> lines)
                .collect(joining());
    }

    /** Lmod takes a default only from the file beside the versions. */
    private static String marks(ModuleFolder.Module module) {
        return (module.marked() ? call("module_version", module.name(), "default") : "")
                + (module.hidden() ? call("hide_version", module.name()) : "");
    }

    private static String call(String function, String... texts) {
        return Stream.of(texts)
                .map(text -> '"' + text.replaceAll("[\"\\\\\n]", "\\\\$0") + '"')
                .collect(joining(", ", function + "(", ")\n"));
    }
}
