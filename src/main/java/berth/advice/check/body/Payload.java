package berth.advice.check.body;

import berth.advice.check.body.Call.Kind;
import berth.advice.shell.Context;
import berth.advice.shell.Word;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells a script's work from the chores around it. */
final class Payload {
    private static final Set<String> CHORES = Set.of("""
            : [ test true false echo printf cd pushd popd pwd set unset export declare typeset readonly local shift \
            shopt ulimit umask trap wait exit return break continue read source . module ml conda mamba micromamba \
            spack pip pip3 which type printenv env date hostname whoami id uname nproc lscpu free df du sleep ls cat \
            head tail tee grep sed awk cut tr sort uniq wc seq expr bc basename dirname realpath readlink mkdir \
            mktemp rm rmdir cp mv ln touch chmod rsync tar gzip gunzip zip unzip git scontrol squeue sacct sstat \
            seff sbatch make cmake cc gcc g++ gfortran icx icpx ifx nvcc nvc nvc++ nvfortran hipcc mpicc mpicxx \
            mpif90 nvidia-smi rocm-smi amd-smi hl-smi xpu-smi deactivate""".split(" "));
    private static final Set<String> INTERPRETERS = Set.of("Rscript", "julia");
    /** What scripts that start other programs tend to be called. */
    private static final Pattern WRAPPER =
            Pattern.compile("(?i)\\.(ba|c|z)?sh$|(?<![a-z])run(?![a-z])|launch|submit|start|wrap|driver");

    private static final Pattern SHELL_HOOK = Pattern.compile("hook|shell|init");

    private Payload() {}

    /** The calls that may be the job's work, without what they start in turn through a launcher. */
    static List<Call> of(Body body) {
        return body.calls().stream()
                .filter(call -> call.kind() != Kind.WRAPPER && !isChore(call))
                .filter(call -> call.under(Kind.SRUN).isEmpty()
                        && call.under(Kind.MPIRUN).isEmpty())
                .toList();
    }

    /**
     * The job's work, if all of it seems to stay in processes of the script's own; otherwise nothing. A program that is
     * found on the PATH may be an application's own launcher, so only an interpreter or a path will do.
     */
    static List<Call> ifLocal(Body body) {
        List<Call> work = of(body);
        boolean local = !work.isEmpty()
                && work.stream().allMatch(Payload::staysLocal)
                && body.script().named("source", ".").stream()
                        .allMatch(source ->
                                source.start() < work.getLast().command().start());
        return local ? work : List.of();
    }

    /** The one that most likely matters: the last that is certain to run, other than in a substitution. */
    static Optional<Call> main(List<Call> work) {
        return work.reversed().stream()
                .filter(call -> call.certain()
                        && (!call.command().in(Context.SUBSHELL)
                                || call.command().in(Context.PIPELINE)
                                || call.command().in(Context.BACKGROUND)))
                .findFirst();
    }

    static boolean mayStartOthers(String fileName) {
        return WRAPPER.matcher(fileName).find();
    }

    static boolean isChore(Call call) {
        return CHORES.contains(call.name())
                || (call.is("eval")
                        && call.arguments().stream()
                                .flatMap(word -> word.parts().stream())
                                .allMatch(part -> part instanceof Word.Computed(String source)
                                        && SHELL_HOOK.matcher(source).find()))
                || call.arguments().stream().anyMatch(word -> word.is("--version") || word.is("--help"));
    }

    private static boolean staysLocal(Call call) {
        if (call.kind() == Kind.TRAINER) {
            return call.options().complete()
                    && !call.options()
                            .has("hostfile", "H", "launcher", "config-file", "deepspeed-hostfile", "mpirun-hostfile");
        }
        if (Calls.isPython(call.name()) || INTERPRETERS.contains(call.name())) {
            return call.arguments().stream()
                    .filter(word -> !word.prefix().startsWith("-"))
                    .limit(1)
                    .anyMatch(word -> !word.fileName().isEmpty() && !mayStartOthers(word.fileName()));
        }
        return call.kind() == Kind.OTHER
                && call.words().getFirst().prefix().startsWith(".")
                && !call.name().isEmpty()
                && !mayStartOthers(call.name());
    }
}
