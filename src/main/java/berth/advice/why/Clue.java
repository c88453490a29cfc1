package berth.advice.why;

import berth.device.Quantities;
import berth.engine.Explanation;
import berth.engine.Explanation.Cause;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A well-known message in a job's error output. They are in the order in which they are blamed. */
enum Clue {
    GPU_MEMORY(
            "gpu-memory",
            "it ran out of GPU memory",
            "(?:CUDA|HIP|XPU) out of memory",
            "(?:CUDA|HIP) error: out of memory",
            "CUDA_ERROR_OUT_OF_MEMORY|cudaErrorMemoryAllocation|hipErrorOutOfMemory|CUBLAS_STATUS_ALLOC_FAILED",
            "_ERROR_OUT_OF_DEVICE_MEMORY",
            "PT_DEVMEM Allocation failed",
            "OOM when allocating tensor(?!.*device:CPU)",
            "Allocator \\(GPU_\\w+\\) ran out of memory(?!.*not a failure)",
            "RESOURCE_EXHAUSTED: Out of memory while trying to allocate"),
    MEMORY_LIMIT(
            EndCauses.OUT_OF_MEMORY,
            "one of its processes was killed for using more memory than the job had",
            "Detected \\d+ oom.kill event",
            "Exceeded (?:job|step) memory limit|exceeded memory limit \\("),
    HOST_MEMORY(
            EndCauses.OUT_OF_MEMORY,
            "it could not get the main memory that it asked for",
            "^(?:[\\w.]*\\.)?_?(?:Array)?MemoryError\\b",
            "std::bad_alloc",
            "DefaultCPUAllocator: (?:can't allocate|not enough) memory",
            "OOM when allocating tensor.*device:CPU"),
    PORT_IN_USE("port-in-use", "a port that it listens on was in use", "[Aa]ddress already in use|EADDRINUSE"),
    NO_GPU(
            "no-gpu",
            "its program found no GPU",
            "No (?:CUDA|HIP) GPUs are available|No XPU devices are available",
            "no (?:CUDA|ROCm)-capable device is detected|CUDA_ERROR_NO_DEVICE",
            "Found no NVIDIA driver on your system",
            "^No devices were found",
            "synStatus=8 \\[Device not found]"),
    MODULE(
            "module",
            "a module could not be loaded",
            ErrorOutput.LMOD_ERROR,
            "ERROR: Unable to locate a modulefile",
            "\\b(?:module|ml): (?:command )?not found"),
    CONDA(
            "conda",
            "`conda activate` failed, since conda was not set up in the job's shell",
            "Run 'conda init' before 'conda activate'",
            "Your shell has not been properly configured to use 'conda activate'",
            "\\bconda: (?:command )?not found");

    private final String code;
    private final String message;
    private final Pattern pattern;

    Clue(String code, String message, String... signs) {
        this.code = code;
        this.message = message;
        this.pattern = Pattern.compile(String.join("|", signs));
    }

    /** A script goes on after these, and fails much later for want of them. A program may recover from the others. */
    boolean isAboutSetUp() {
        return this == MODULE || this == CONDA;
    }

    boolean isIn(String line) {
        return pattern.matcher(line).find();
    }

    Cause shownBy(String line, Explanation.Run run, boolean simulated) {
        return new Cause(
                code,
                message,
                Stream.concat(
                                Stream.of("its output says: " + ErrorOutput.clipped(line.strip())),
                                help(line, run.gpus(), simulated).stream())
                        .toList());
    }

    private List<String> help(String line, Explanation.@Nullable HeldGpus gpus, boolean simulated) {
        return switch (this) {
            case GPU_MEMORY ->
                List.of(moreGpuMemory(gpus), "--mem and --mem-per-gpu ask for the node's memory, and not the card's");
            case MEMORY_LIMIT -> List.of("ask for more with --mem");
            case HOST_MEMORY ->
                List.of("the system refused it: the machine had too little left, or `ulimit -v` is set");
            case PORT_IN_USE ->
                List.of(
                        "jobs on one machine share its ports; make one from the job's id, as in: export MASTER_PORT=$((20000 + SLURM_JOB_ID % 10000))");
            case NO_GPU -> List.of(noGpu(gpus, simulated));
            case MODULE ->
                List.of(
                        line.contains("not found") && !line.contains(ErrorOutput.LMOD_ERROR)
                                ? "its shell has no `module` command; start the script with #!/bin/bash, and see `berth doctor`"
                                : "`berth modules NAME` gives the lines that load it, and `berth check SCRIPT` tries a script's own");
            case CONDA ->
                List.of(
                        line.contains("not found")
                                ? "load conda's module first, or source etc/profile.d/conda.sh from where it is installed"
                                : "a job does not read ~/.bashrc, so `conda init` will not help; before `conda activate`, add: eval \"$(conda shell.bash hook)\"");
        };
    }

    private static String moreGpuMemory(Explanation.@Nullable HeldGpus gpus) {
        if (gpus == null) {
            return "the job asked for no GPU, so any that it used was not its own; add --gpus=1";
        }
        if (gpus.shards()) {
            return "it had only shards of a GPU, whose memory other jobs use too; ask for a whole one with --gres=gpu:1";
        }
        if (gpus.memory() == null) {
            return "the size of its GPU is not known here; use smaller batches, or spread the model over more GPUs";
        }
        return "its GPU has " + Quantities.bytes(gpus.memory().bytes())
                + (gpus.larger() == null
                        ? ", and it can get no larger one here; use smaller batches, or spread the model over more GPUs"
                        : "; it gets a larger one " + gpus.larger());
    }

    private static String noGpu(Explanation.@Nullable HeldGpus gpus, boolean simulated) {
        if (gpus == null) {
            return "the job asked for none, and sees only what it asks for; add --gpus=1";
        }
        return simulated
                ? "its GPUs are simulated, so no program can compute on them"
                : "it had one; the script may overwrite its device mask, or the program be built for another maker's GPUs";
    }
}
