package berth.model;

/** The caller may not do this on a shared service. The message says who may. Each of Slurm's commands has its own words for it. */
public final class Forbidden extends Problem {
    public Forbidden(String explanation) {
        super(explanation);
    }
}
