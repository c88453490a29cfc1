package berth.modules;

import berth.model.Caller;
import berth.os.Disk;
import java.util.List;
import java.util.Map;

/**
 * The modules that some nodes share, as a job's environment leads to them.
 *
 * @param nodes their names; none where the target does not say
 */
public record Tree(List<String> nodes, Map<String, String> environment) {
    public Tree {
        nodes = List.copyOf(nodes);
        environment = Map.copyOf(environment);
    }

    /** Those of MODULEPATH. */
    public List<String> folders() {
        return SiteEnvironment.folders(environment, SiteEnvironment.MODULEPATH);
    }

    /** The same, as a module system names them to this caller. */
    List<String> absoluteFolders(Caller caller) {
        return folders().stream()
                .map(written -> Disk.name(Disk.path(caller.absolute(written)).normalize()))
                .toList();
    }
}
