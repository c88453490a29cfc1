package berth.dialect.launch;

import berth.model.Launch.Pmi;
import berth.model.Problem;
import berth.model.StepRequest;
import berth.model.StepRequest.Claim;
import berth.model.Text;
import berth.slurm.option.Arguments;
import java.util.Optional;
import java.util.regex.Pattern;

/** What srun makes of {@code --mpi}. One server speaks both PMI-1 and PMI-2, so there is little to choose. */
record MpiOption(Arguments options) {
    static final String LIST = "MPI plugin types are...\n\tnone\n\tpmi2\n";

    /** Scripts name these for programs that use no MPI, too. One that does need PMIx is stopped when it asks for it. */
    private static final Pattern UNSERVED = Pattern.compile("pmix(_v\\d)?|cray_shasta");

    boolean asksForList() {
        return is("list");
    }

    /** MPI runs a single task with no server, and a socket in its variables would only mislead the programs that it starts. */
    Pmi pmi(StepRequest step) {
        if (is("none") || startsOthers(step)) {
            return Pmi.NEVER;
        }
        return is("pmi2") ? Pmi.ALWAYS : Pmi.FOR_SEVERAL;
    }

    /** Throws for a type that does not exist. */
    Optional<String> caution(StepRequest step, long tasks) {
        String type = options.value("mpi").orElse("pmi2");
        if (UNSERVED.matcher(type).matches()) {
            return Optional.of(
                    "--mpi=%s has no effect here: srun serves PMI-1 and PMI-2; start Open MPI's programs with mpirun"
                            .formatted(type));
        }
        if (!type.equals("pmi2") && !is("none")) {
            throw new Problem("Invalid MPI type '" + Text.printable(type) + "', --mpi=list for acceptable types");
        }
        if (is("none") && tasks > 1 && !startsOthers(step) && !options.has("quiet")) {
            return Optional.of("with %s, an MPI program runs as %d worlds of one rank each"
                    .formatted(options.fromVariable("mpi") ? "SLURM_MPI_TYPE=none" : "--mpi=none", tasks));
        }
        return Optional.empty();
    }

    private boolean is(String type) {
        return options.value("mpi").equals(Optional.of(type));
    }

    private static boolean startsOthers(StepRequest step) {
        return step.claim() == Claim.LAUNCHER || step.claim() == Claim.SHELL;
    }
}
