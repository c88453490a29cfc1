package berth.site;

import java.util.List;
import java.util.regex.Pattern;

/**
 * One folder of a cluster's modules, as a site file carries it: what decides whether each one loads, and no software.
 *
 * @param searched whether it is on MODULEPATH from the start; otherwise a module opens it
 */
public record ModuleFolder(String name, boolean searched, List<Module> modules) {
    /** A module's or a family's. No part of it can lead out of the folder, and it needs no escape in Lua. */
    public static final Pattern NAME = Pattern.compile("\\w[\\w.+@=-]{0,127}+(/\\.?[\\w+][\\w.+@=-]{0,127}+){0,7}+");

    public static final int LONGEST_DESCRIPTION = 100;

    /**
     * One module file.
     *
     * @param name in full, with its version
     * @param marked whether it is the default among its versions
     * @param opens the folders that it puts on MODULEPATH
     * @param needs from each of these lists, one must be loaded first
     * @param loads those that it loads by itself
     */
    public record Module(
            String name,
            String description,
            boolean marked,
            boolean hidden,
            List<String> opens,
            List<List<String>> needs,
            List<String> loads,
            List<String> conflicts,
            List<String> families) {}

    public ModuleFolder {
        modules = List.copyOf(modules);
    }
}
