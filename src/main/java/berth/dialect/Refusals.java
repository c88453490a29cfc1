package berth.dialect;

import berth.model.Problem;
import berth.model.Refusal;
import berth.model.Request;
import berth.model.Text;

final class Refusals {
    private Refusals() {}

    /** Slurm's line for a refusal, which programs may read, and then berth's explanation. */
    static Problem refused(Refusal refusal, Request request, String failure) {
        String slurms = switch (refusal.kind()) {
            case PARTITION ->
                "invalid partition specified: " + Text.printable(String.join(",", request.partitions())) + "\n"
                        + failure + ": Invalid partition name specified";
            case TIME_LIMIT -> failure + ": Requested time limit is invalid (missing or exceeds some limit)";
            case MEMORY ->
                "Memory specification can not be satisfied\n" + failure
                        + ": Requested node configuration is not available";
            default -> failure + ": Requested node configuration is not available";
        };
        return new Problem(slurms + "\n" + refusal.getMessage());
    }
}
