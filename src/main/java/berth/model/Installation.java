package berth.model;

import java.util.List;

/**
 * What berth knows of the real Slurm that runs a site, beyond its nodes and rules.
 *
 * @param release such as "22.05.8"
 * @param filtersJobs whether a plug-in may change or reject each job as it is submitted
 * @param hidesJobs whether users see only their own
 * @param servesMpi whether srun joins MPI ranks without {@code --mpi}
 * @param accountsKnown false if accounting is off or did not answer, so that the site's accounts and QOS say nothing
 * @param omissions a sentence for each kind of setting that the site leaves out or assumes
 */
public record Installation(
        String release,
        boolean filtersJobs,
        boolean hidesJobs,
        boolean servesMpi,
        boolean accountsKnown,
        List<String> omissions) {
    public Installation {
        omissions = List.copyOf(omissions);
    }

    /** For a snapshot, which keeps only the release. */
    public static Installation of(String release) {
        return new Installation(release, false, false, true, true, List.of());
    }

    /** Whether srun takes the job's {@code --cpus-per-task}. Two releases had it ignore that. */
    public boolean stepsInheritCpus() {
        return !release.startsWith("22.05") && !release.startsWith("23.02");
    }
}
