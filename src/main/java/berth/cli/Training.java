package berth.cli;

import berth.cluster.sampling.SamplerMain;
import berth.device.ProbeMain;
import berth.model.Caller;
import berth.model.Text;
import berth.os.Release;
import berth.os.SharedFolders;
import berth.service.Service;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.function.Function;

/**
 * Uses each part of berth once, in one JVM, so that the build can record an ahead-of-time cache that suits the
 * commands, the service and the probe. Its argument is a folder within the release, with stand-ins for a real Slurm's
 * commands in slurm/bin.
 */
public final class Training {
    private static final String SITE = """
            version = 1
            module_paths = ["../sites/p100/core"]
            [[nodes]]
            names = "n[1-2]"
            cpus = 2
            memory = "4G"
            gpus = 1
            """;

    /** Often enough for the JVM to compile these paths, so that a new service knows to do so at once. */
    private static final String SLURM_COMMANDS = """
            printf '#!/bin/sh\\n#SBATCH -t 1\\n' >job.sh
            for round in $(seq 300); do sbatch --gres=gpu:1 job.sh; squeue; done
            sbatch --array=1-3 --dependency=afterany:1 job.sh; sbatch --test-only job.sh 2>&1
            srun -n 2 --gpus=2 --gpu-bind=closest --cpu-bind=cores true; srun -G 1 printenv BERTH_SIMULATED_NODE >node
            srun -n 2 -l true; salloc -Q true; sinfo; sacct; squeue --start; scontrol show job 1; scancel --me
            """;

    private static final List<String> OWN_COMMANDS = List.of(
            "run --gpus=1 -- true",
            "--help",
            "env",
            "service status --json",
            "--on local doctor",
            "device",
            "device list -l",
            "device --json",
            "device ps",
            "device topology",
            "device health",
            "device dump -n 1",
            "top",
            "report",
            "report 1",
            "report --json",
            "report --by user",
            "check job.sh",
            "check --json job.sh",
            "check faulty.sh",
            "run job.sh",
            "run --each runs.txt",
            "run --again last",
            "gpus",
            "why 1",
            "modules",
            "modules cuda",
            "modules cdua",
            "pin --show --on pvc-tiles",
            "pin --json --on pvc-tiles",
            "pin --shell --on pvc-tiles",
            "site list",
            "site show p100",
            "nvidia-smi",
            "show_pvc_features");

    private static final List<String> CLUSTER_COMMANDS = List.of("gpus", "check job.sh", "why 1000", "top", "report 1");

    private static final String FAULTY_SCRIPT = """
            #!/bin/bash
            #SBATCH --gres=gpu:9 --mem=4 --partition=none
            # SBATCH --time=1
            module load cuda
            for seed in 1 2; do srun torchrun "$(dirname "$0")/train.py" $seed; done
            """;

    private Training() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path folder = Path.of(arguments[0]);
        Path site = Files.writeString(folder.resolve("site.toml"), SITE);
        Files.writeString(folder.resolve("faulty.sh"), FAULTY_SCRIPT);
        Files.writeString(folder.resolve("runs.txt"), "true\nfalse\n");
        // Any library makes the service start a probe.
        Files.writeString(folder.resolve("local.toml"), "version = 1\nnvml_library = \"libc.so.6\"\n");
        Map<String, String> variables = Map.of(
                "BERTH_HOME",
                folder.toString(),
                SharedFolders.VARIABLE,
                folder.toString(),
                "BERTH_ON",
                site.toString(),
                "PATH",
                Release.current().commands() + ":" + System.getenv("PATH"));
        Function<String, Context> context = line -> context(line, variables, folder);

        var service = new Service(context.apply("").target(Optional.empty()), Release.current());
        var served = new FutureTask<>(() -> {
            service.serve(true);
            return true;
        });
        Thread.ofPlatform().daemon().start(served);

        var shell = new ProcessBuilder("sh", "-e", "-c", SLURM_COMMANDS)
                .directory(folder.toFile())
                .inheritIO();
        shell.redirectOutput(ProcessBuilder.Redirect.DISCARD).environment().clear();
        shell.environment().putAll(variables);
        if (shell.start().waitFor() != 0) {
            System.exit(1);
        }
        for (String line : OWN_COMMANDS) {
            Main.run(context.apply(line));
        }
        Map<String, String> onCluster = Map.of(
                "BERTH_HOME",
                folder.toString(),
                "BERTH_ON",
                "slurm",
                "PATH",
                folder.resolve("slurm/bin") + ":" + System.getenv("PATH"));
        for (String line : CLUSTER_COMMANDS) {
            Main.run(context(line, onCluster, folder));
        }
        String node = Files.readString(folder.resolve("node")).strip();
        for (Map<String, String> rank : List.of(
                Map.of("CUDA_VISIBLE_DEVICES", "0,1", "SLURM_LOCALID", "0", "SLURM_STEP_TASKS_PER_NODE", "2"),
                Map.of("BERTH_SIMULATED_NODE", node, "MPI_LOCALRANKID", "1", "MPI_LOCALNRANKS", "2"))) {
            var ofRank = new HashMap<>(rank);
            ofRank.put("BERTH_PIN_ORDERS", "/dev/null");
            Main.run(context("pin -v -- true", ofRank, folder));
        }
        SamplerMain.rehearse(Files.createDirectory(folder.resolve("samples")));
        ProbeMain.rehearse(folder);
        System.exit(0);
    }

    private static Context context(String line, Map<String, String> variables, Path folder) {
        return new Context(
                new Caller(
                        Text.split(line, ' '),
                        variables,
                        folder.toString(),
                        022,
                        0,
                        new Caller.Terminals(false, false, false),
                        List.of()),
                new Console(OutputStream.nullOutputStream(), OutputStream.nullOutputStream()),
                Release.current());
    }
}
