package berth.pin;

/** What starts ranks, and how it tells each its place on its node. Where launchers are nested, an earlier one here usually runs inside a later one. */
public enum Launcher {
    TORCHRUN("torchrun", "LOCAL_RANK", "LOCAL_WORLD_SIZE", "start it with no binding"),
    OPEN_MPI("Open MPI", "OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE", "give mpirun --bind-to none"),
    HYDRA("mpiexec", "MPI_LOCALRANKID", "MPI_LOCALNRANKS", "set I_MPI_PIN=off, or give MPICH -bind-to none"),
    PALS("PALS", "PALS_LOCAL_RANKID", "PALS_LOCAL_SIZE", "give mpiexec --cpu-bind none"),
    SRUN("srun", "SLURM_LOCALID", "SLURM_STEP_TASKS_PER_NODE", "give srun --cpu-bind=none");

    private final String title;
    private final String rankVariable;
    private final String countVariable;
    private final String unbinding;

    Launcher(String title, String rankVariable, String countVariable, String unbinding) {
        this.title = title;
        this.rankVariable = rankVariable;
        this.countVariable = countVariable;
        this.unbinding = unbinding;
    }

    public String title() {
        return title;
    }

    public String rankVariable() {
        return rankVariable;
    }

    String countVariable() {
        return countVariable;
    }

    /** How to keep it from binding ranks to cores itself. */
    String unbinding() {
        return unbinding;
    }
}
