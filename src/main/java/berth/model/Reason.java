package berth.model;

import java.util.List;

/** Why a job waits. */
public sealed interface Reason {
    /** It is first in line, and running jobs hold what it needs. */
    record Shortage(List<Lack> lacks) implements Reason {
        public Shortage {
            lacks = List.copyOf(lacks);
        }
    }

    /** An earlier job waits for the same nodes. */
    record Behind(JobId job) implements Reason {}

    /** It fitted when it was accepted, but the site has since lost a device, a node or its partition. */
    record NoLongerFits() implements Reason {}

    /** For example "2 GPUs" wanted and "1" free. */
    record Lack(String wanted, String free) {}
}
