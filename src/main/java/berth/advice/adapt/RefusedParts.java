package berth.advice.adapt;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Adapts a job to a real cluster. Its plug-ins, licences and submit filter may accept what berth does not know, so an
 * option goes only when Slurm has named it, and nothing more changes once Slurm takes the job.
 */
record RefusedParts(WorkingCopy copy, TrialSubmitter slurm) {
    /** Each costs a run of sbatch, though one for an unknown option never reaches the controller. */
    private static final int MOST_TRIES = 16;

    private static final Pattern UNRECOGNIZED = Pattern.compile("unrecognized option '--([\\w-]+)");

    /** Whether Slurm takes the result. */
    boolean adapt() {
        boolean namesAdapted = false;
        for (int tries = 0; tries < MOST_TRIES; tries++) {
            Optional<String> refusal = slurm.refusal(copy.subject());
            if (refusal.isEmpty()) {
                return true;
            }
            int changes = copy.changes().size();
            dropWhatItNames(refusal.get());
            if (copy.changes().size() == changes
                    && !namesAdapted
                    && !copy.subject().isForAnotherCluster()) {
                new ForeignNames(copy).adapt();
                namesAdapted = true;
            }
            if (copy.changes().size() == changes) {
                break;
            }
        }
        return false;
    }

    private void dropWhatItNames(String refusal) {
        Matcher unknown = UNRECOGNIZED.matcher(refusal);
        if (unknown.find()) {
            if (copy.subject().given().stream()
                    .anyMatch(given -> given.name().equals(unknown.group(1)) && !ForeignOptions.isATypo(given))) {
                copy.drop(unknown.group(1), "this cluster's sbatch has no such option");
            }
        } else if (refusal.contains("Invalid license")) {
            copy.drop("licenses", "this cluster has no such licences");
        } else if (refusal.contains("Invalid preferred feature")) {
            copy.drop("prefer", "no node here has those features");
        } else if (refusal.contains("--cluster")) {
            copy.drop("clusters", "this target knows no such cluster");
        }
    }
}
