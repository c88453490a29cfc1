package berth.advice.check.body;

import static java.util.stream.Collectors.joining;

import berth.advice.check.Subject;
import berth.advice.shell.Word;
import java.util.regex.Pattern;

/** What can be seen of how a program chooses its GPU. */
enum GpuChoice {
    /** It takes the first that it sees. */
    FIRST,
    /** It is the user's own, and nothing shows that it looks at its rank. */
    NO_SIGN,
    /** It chooses for itself, may well do so, or uses none. */
    ITS_OWN;

    /** Applications and benchmarks that give each rank a GPU by themselves. */
    private static final Pattern APPLICATION = Pattern.compile(
            "(?i)^(gmx|lmp|vasp|cp2k|namd|pmemd|nwchem|nekrs|qmcpack|warpx|xhp[lc]|osu_|IMB-)|^(pw|ph|cp)\\.x$|_perf$");

    private static final Pattern NAMES_THE_FIRST =
            Pattern.compile("(?<!\\S)--?(\\w+[.-])?device[= ](cuda|xpu|hpu):0(?!\\S)");
    private static final Pattern ABOUT_GPUS = Pattern.compile("(?i)gpu|device|kokkos");
    private static final Pattern CHOOSES = Pattern.compile(
            "(?i)set_?(default_)?device|LOCALID|LOCAL_?RANK|VISIBLE_DEVICES|split_type|cuDeviceGet|zeDeviceGet|get_devices"
                    + "|kokkos|amrex|petsc|nccl");
    private static final Pattern USES_A_GPU = Pattern.compile("(?i)cuda|\\bhip|amdhip|sycl|omptarget|libacc|libze_");

    private static final Pattern PYTHON_TAKES_THE_FIRST =
            Pattern.compile("\\.cuda\\(\\)|(\\.to\\(|device\\(|device ?= ?)['\"](cuda|xpu|hpu)(:0)?['\"]");

    private static final Pattern PYTHON_SETS_THE_FIRST = Pattern.compile("(?m)^[^#\\n]*\\.set_device\\(0\\)");

    /** Any of these may set the device that a bare "cuda" then means. */
    private static final Pattern PYTHON_MAY_CHOOSE = Pattern.compile(
            "(?i)rank|dist|device_count|lightning|fabric|accelerat|trainer|horovod|deepspeed|submitit|idr_torch");

    static GpuChoice of(Subject subject, Call program) {
        String arguments = program.arguments().stream().map(Word::outline).collect(joining(" "));
        if (NAMES_THE_FIRST.matcher(arguments).find()) {
            return FIRST;
        }
        if (ABOUT_GPUS.matcher(arguments).find()) {
            return ITS_OWN;
        }
        if (Calls.isPython(program.name())) {
            return program.arguments().stream()
                    .filter(word -> !word.prefix().startsWith("-"))
                    .findFirst()
                    .flatMap(script -> ProgramFiles.content(subject, script))
                    .map(GpuChoice::ofPython)
                    .orElse(ITS_OWN);
        }
        // A program on the PATH is an installed application, and those choose their GPUs.
        Word file = program.words().getFirst();
        if (program.name().isEmpty()
                || !file.outline().contains("/")
                || Payload.mayStartOthers(program.name())
                || program.name().matches(".*\\.(py|jl|pl)|julia|Rscript")
                || APPLICATION.matcher(program.name()).find()) {
            return ITS_OWN;
        }
        return ProgramFiles.content(subject, file).map(GpuChoice::ofExecutable).orElse(NO_SIGN);
    }

    private static GpuChoice ofPython(String source) {
        if (PYTHON_SETS_THE_FIRST.matcher(source).find()
                && !PYTHON_MAY_CHOOSE.matcher(source).find()) {
            return FIRST;
        }
        return source.length() < ProgramFiles.MOST_BYTES
                        && PYTHON_TAKES_THE_FIRST.matcher(source).find()
                        && !PYTHON_MAY_CHOOSE.matcher(source).find()
                        && !CHOOSES.matcher(source).find()
                ? NO_SIGN
                : ITS_OWN;
    }

    /** The functions that it calls, and the variables that it reads, are in it by name. */
    private static GpuChoice ofExecutable(String bytes) {
        return bytes.length() < ProgramFiles.MOST_BYTES
                        && !bytes.startsWith("#!")
                        && USES_A_GPU.matcher(bytes).find()
                        && !CHOOSES.matcher(bytes).find()
                ? NO_SIGN
                : ITS_OWN;
    }
}
