package berth.model;

/** Paths as {@link Text}, which {@code java.nio.file.Path} cannot parse. */
public final class PathNames {
    private PathNames() {}

    /** Leaves ".." alone, since only the kernel knows where it leads after a symbolic link. */
    public static String resolve(String folder, String path) {
        if (path.startsWith("/")) {
            return path;
        }
        if (path.equals(".")) {
            return folder;
        }
        String relative = path.startsWith("./") && !path.startsWith(".//") ? path.substring(2) : path;
        return (folder.endsWith("/") ? folder : folder + "/") + relative;
    }

    public static String folderOf(String absolute) {
        return absolute.substring(0, Math.max(1, absolute.lastIndexOf('/')));
    }

    public static String nameOf(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }
}
