package berth.cli;

import berth.cluster.sampling.SamplerMain;
import berth.device.ProbeMain;
import berth.model.Caller;
import berth.model.Text;
import berth.os.Frame;
import berth.os.Release;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Uses each command, the probe and the sampler once, in one JVM, so that the build can record their ahead-of-time cache.
 * src/main/release/train has put the files that they name in BERTH_HOME, and started the service, whose process id
 * is the argument.
 */
public final class Training {
    private static final String ON_A_SITE = """
            run --gpus=1 -- true
            run job.sh
            run --detach --hold usual.sh
            run --each runs.txt
            run --again last
            run --help
            --help
            env
            service status --json
            doctor
            doctor --json
            --on local doctor
            device
            device list -l
            device --json
            device ps
            device topology
            device health
            device dump -n 1
            top
            report
            report 1
            report --json
            report --json 1
            report --by user
            check job.sh
            check usual.sh
            check --json usual.sh
            check faulty.sh
            gpus
            gpus --json
            why 1
            why --json 1
            why WAITING
            why --json WAITING
            modules
            modules cuda
            modules --json cuda
            modules cdua
            pin --show --on pvc-tiles
            pin --json --on pvc-tiles
            pin --shell --on pvc-tiles
            site list
            site list --json
            site show p100
            nvidia-smi
            show_pvc_features
            """;

    private static final String ON_A_CLUSTER = """
            gpus
            check usual.sh
            why 1000
            top
            report 1
            """;

    private static final Path FOLDER = Path.of(System.getenv("BERTH_HOME"));

    private Training() {}

    public static void main(String[] arguments) throws IOException {
        run(ON_A_SITE.replace("WAITING", contentOf("waiting")), Map.of());
        run(
                ON_A_CLUSTER,
                Map.of("BERTH_ON", "slurm", "PATH", FOLDER.resolve("slurm/bin") + ":" + System.getenv("PATH")));
        pin(Map.of());
        pin(Map.of("CUDA_VISIBLE_DEVICES", "0,1", "SLURM_LOCALID", "0", "SLURM_STEP_TASKS_PER_NODE", "2"));
        pin(Map.of("BERTH_SIMULATED_NODE", contentOf("node"), "MPI_LOCALRANKID", "1", "MPI_LOCALNRANKS", "2"));
        SamplerMain.rehearse(Files.createDirectory(FOLDER.resolve("samples")));
        ProbeMain.rehearse(FOLDER);
        // So that it writes its cache while this JVM writes its own.
        ProcessHandle.of(Long.parseLong(arguments[0])).ifPresent(ProcessHandle::destroy);
        endWith("--version");
    }

    private static void pin(Map<String, String> rank) {
        var variables = new HashMap<>(rank);
        variables.putAll(Map.of("BERTH_ON", "local", "BERTH_PIN_ORDERS", "/dev/null"));
        run("pin -v -- true", variables);
    }

    private static void run(String lines, Map<String, String> moreVariables) {
        var variables = new HashMap<>(System.getenv());
        variables.putAll(moreVariables);
        var terminals = new Caller.Terminals(false, false, false);
        var console = new Console(OutputStream.nullOutputStream(), OutputStream.nullOutputStream());
        for (String line : lines.lines().toList()) {
            var caller = new Caller(Text.split(line, ' '), variables, FOLDER.toString(), 022, 0, terminals, List.of());
            Main.run(new Context(caller, console, Release.current()));
        }
    }

    /** By the way that the relay takes, which ends the process. */
    private static void endWith(String... words) throws IOException {
        byte[] caller = Frame.encode(List.of(
                Frame.ofAll("arguments", List.of(words)),
                Frame.ofVariables(System.getenv()),
                Frame.of("process", FOLDER, 022, 0, 0, 0, 0),
                Frame.of("limits", 0)));
        Main.main(new String[] {Files.write(FOLDER.resolve("caller"), caller).toString()});
    }

    private static String contentOf(String name) throws IOException {
        return Files.readString(FOLDER.resolve(name)).strip();
    }
}
