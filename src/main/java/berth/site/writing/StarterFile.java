package berth.site.writing;

import berth.model.Site;
import berth.site.SiteFile;

/** A site file to start from: a site as it is, with comments, and with examples of what else a file can say. */
public final class StarterFile {
    private static final String HEAD = """
            # A simulated site, modelled on this machine. Save it as lab.toml, edit it, and try: berth --on lab.toml sinfo
            # `berth site show lab.toml` checks it, and `scontrol reconfigure` applies an edit. Sizes are as in --mem, and
            # times as in --time.
            """;

    private static final String TOP_EXAMPLES = """
            # Module files, relative to this file; and variables that each name a writable folder.
            # module_paths = ["modules"]
            # folders = ["SCRATCH"]
            """;

    private static final String NODES = "# One table for each kind of node. \"node[01-16]\" would name sixteen.\n";

    private static final String PARTITIONS = "# Partitions may overlap. Add max_time = \"1-0\" for a limit of a day.\n";

    private static final String TABLE_EXAMPLES = """

            # To use one of the tables below, remove the # before each of its lines.

            # [[nodes]]
            # names = "example[1-4]"
            # cpus = 32
            # memory = "256G"
            # gpus = 4
            # gpu_type = "example"

            # [[gpu_types]]
            # name = "example"
            # model = "An example GPU"
            # memory = "40G"
            # capability = "8.0"

            # [[partitions]]
            # name = "examples"
            # nodes = "example[1-4]"
            # max_time = "2-0"

            # [[qos]]
            # name = "example"
            # max_time = "30"
            # per_user = { jobs = 1 }

            # [each_user]
            # in_all = { gpus = 4 }

            # [[background_jobs]]
            # partition = "examples"
            # nodes = "example[1-2]"
            # time = "10"
            """;

    private StarterFile() {}

    public static String of(Site site) {
        String text = SiteText.of(site.withName(SiteFile.DEFAULT_NAME));

        return HEAD
                + text.replaceFirst("\n\n", site.modulePaths().isEmpty() ? "\n\n" + TOP_EXAMPLES + "\n" : "\n\n")
                        .replaceFirst("(?m)^(?=\\[\\[nodes)", NODES)
                        .replaceFirst("(?m)^(?=\\[\\[partitions)", PARTITIONS)
                + TABLE_EXAMPLES;
    }
}
