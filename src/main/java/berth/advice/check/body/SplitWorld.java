package berth.advice.check.body;

import berth.advice.check.Finding;
import berth.advice.check.Subject;
import berth.advice.check.body.Call.Kind;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

final class SplitWorld implements BodyRule {
    /** A program names its MPI's library, and a launcher its own. */
    private enum Family {
        MPICH("MPICH or Intel MPI", "\0libmpi(ch)?\\.so\\.12\0", "HYDRA_|mpiexec\\.hydra"),
        OPEN_MPI("Open MPI", "\0libmpi\\.so\\.40\0", "\0lib(open-rte|open-pal|prrte)\\.so");

        final String title;
        final Pattern program;
        final Pattern launcher;

        Family(String title, String program, String launcher) {
            this.title = title;
            this.program = Pattern.compile(program);
            this.launcher = Pattern.compile(launcher);
        }
    }

    private static final Pattern CHANGES_PATH =
            Pattern.compile("(?m)\\b(PATH=|(module|ml|conda|spack|source)\\s)|^\\s*\\.\\s");
    private static final Pattern SETS_UP_PMI = Pattern.compile("SLURM_MPI_TYPE|I_MPI_PMI_LIBRARY");

    @Override
    public String code() {
        return "split-world";
    }

    @Override
    public String manual() {
        return """
                An MPI program is started by a launcher that it cannot talk to, so each rank may take itself for the \
                only one, do all the work, and exit with 0. The launcher is another MPI's `mpirun`, or the `srun` of a \
                cluster whose `MpiDefault` is `none`. Use the `mpirun` that came with the program's compiler, or give \
                `srun` its `--mpi`. The rule reads the program, so it misses one that the script builds, and a plain \
                `mpirun` after a `module` line.""";
    }

    @Override
    public Stream<Finding> check(Subject subject, Body body) {
        return JobShape.of(subject).stream()
                .flatMap(job -> body.certain()
                        .filter(call -> call.kind() == Kind.OTHER
                                && call.words().getFirst().outline().contains("/"))
                        .flatMap(program -> program
                                .under(Kind.MPIRUN)
                                .or(() -> program.under(Kind.SRUN))
                                .filter(launcher ->
                                        job.leastNodes() > 1 || job.ranksOnANode(launcher, Optional.of(1)) > 1)
                                .flatMap(launcher -> launcher.kind() == Kind.MPIRUN
                                        ? underMpirun(subject, body, launcher, program)
                                        : underSrun(subject, body, launcher, program))
                                .stream()))
                .limit(1);
    }

    private Optional<Finding> underMpirun(Subject subject, Body body, Call mpirun, Call program) {
        return familyOf(subject, program)
                .flatMap(own -> familyOfLauncher(subject, body, mpirun)
                        .filter(other -> other != own)
                        .map(other -> finding(
                                        mpirun.place(),
                                        "this launcher is from %s, and the program uses %s"
                                                .formatted(other.title, own.title))
                                .note("each rank would be a world of its own")
                                .withHelp("use the mpirun that came with the program's mpicc")));
    }

    private Optional<Finding> underSrun(Subject subject, Body body, Call srun, Call program) {
        boolean servesNone = subject.layout()
                .map(layout -> layout.site().slurm())
                .filter(slurm -> !slurm.servesMpi())
                .isPresent();
        if (!servesNone
                || srun.options().has("mpi")
                || body.mentions(SETS_UP_PMI)
                || subject.caller().environment().keySet().stream().anyMatch(SETS_UP_PMI.asMatchPredicate())) {
            return Optional.empty();
        }
        return familyOf(subject, program)
                .map(own -> finding(srun.place(), "this cluster's srun joins no MPI ranks unless it is told how")
                        .note("the program uses " + own.title
                                + "; unless that was built for this Slurm, each rank is a world of its own")
                        .withHelp(
                                own == Family.MPICH
                                        ? "give srun --mpi=pmi2"
                                        : "use mpirun, or give srun --mpi=pmix if `srun --mpi=list` has it"));
    }

    private static Optional<Family> familyOf(Subject subject, Call program) {
        return ProgramFiles.content(subject, program.words().getFirst())
                .flatMap(bytes -> Stream.of(Family.values())
                        .filter(family -> family.program.matcher(bytes).find())
                        .findFirst());
    }

    private static Optional<Family> familyOfLauncher(Subject subject, Body body, Call mpirun) {
        if (mpirun.name().contains(".")) {
            return Optional.of(mpirun.name().endsWith(".openmpi") ? Family.OPEN_MPI : Family.MPICH);
        }
        Optional<String> file = mpirun.words().getFirst().outline().contains("/")
                ? ProgramFiles.content(subject, mpirun.words().getFirst())
                : body.mentions(CHANGES_PATH) ? Optional.empty() : ProgramFiles.onPath(subject, mpirun.name());
        return file.flatMap(bytes -> Stream.of(Family.values())
                .filter(family -> family.launcher.matcher(bytes).find())
                .findFirst());
    }
}
