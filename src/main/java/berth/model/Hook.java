package berth.model;

import java.util.Locale;

/** A program of the administrator's that runs for each job, while the job holds its resources. */
public enum Hook {
    /** Before any of the job's steps. */
    PROLOG,
    /** After the last of them, however the job ended. */
    EPILOG;

    /** As slurm.conf has it. */
    public String title() {
        return this == PROLOG ? "Prolog" : "Epilog";
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
