package berth.modules;

import berth.engine.Host;
import berth.model.Caller;
import berth.model.Text;
import berth.site.ModuleFolder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A cluster's modules for a snapshot: their names, hierarchy, requirements and conflicts. It has no path and none of
 * their code, and nothing from the user's own folders.
 *
 * @param notes a sentence for each kind of thing that was left out
 */
public record ModuleSnapshot(List<ModuleFolder> folders, List<String> notes) {
    public static ModuleSnapshot of(Host host, Caller caller) {
        Modules modules = Modules.of(host, caller, Optional.empty());
        Tree tree = modules.trees().getFirst();
        if (tree.folders().isEmpty() || modules.system().isEmpty()) {
            return new ModuleSnapshot(
                    List.of(), List.of("left out modules: this shell has no MODULEPATH, or no module system"));
        }
        var owner = new Owner(host.user().name(), caller.variable("HOME").filter(home -> !home.equals("/")));
        List<Entry> all = modules.catalog(tree).all();
        List<Entry> shared = all.stream()
                .filter(entry -> !owner.owns(entry.folder())
                        && ModuleFolder.NAME.matcher(entry.fullName()).matches())
                .toList();
        Shell shell = modules.shell(tree);
        var notes = new ArrayList<String>();
        if (shared.size() < all.size()) {
            notes.add("left out " + Text.count(all.size() - shared.size(), "module")
                    + " in your own folders, or with names that a site file cannot hold");
        }
        if (!shell.loaded().isEmpty()) {
            notes.add("assumed that what this shell's loaded modules provide is always there");
        }
        if (!modules.system().get().seesHierarchies()) {
            notes.add(
                    "left out any module that appears only once another is loaded: Environment Modules cannot list those");
        }
        return new ModuleSnapshot(
                new FolderCopier(shared, tree.absoluteFolders(caller), shell, owner).folders(), List.copyOf(notes));
    }

    /** The user, of whom a snapshot must say nothing. */
    record Owner(String name, Optional<String> home) {
        boolean owns(String folder) {
            return home.filter(own -> (folder + "/").startsWith(own + "/")).isPresent()
                    || Text.split(folder, '/').contains(name);
        }

        /** One that holds an address, a path or the user's name is left out. */
        String fitToShare(String description) {
            String line = description.replaceAll("[\\p{Cc}\\p{Cs}]", " ").strip();
            if (line.matches("(.*\\W)?(/\\w.*|" + Pattern.quote(name) + "(\\W.*)?)|.*\\w@\\w.*")) {
                return "";
            }
            return line.codePointCount(0, line.length()) > ModuleFolder.LONGEST_DESCRIPTION
                    ? line.substring(0, line.offsetByCodePoints(0, ModuleFolder.LONGEST_DESCRIPTION))
                    : line;
        }
    }
}
