package berth.cli;

import berth.engine.Standing;
import java.io.IOException;

/** What {@code berth run} shows of a job, or of an array, while a {@link Follower} follows it. */
interface Display {
    void show(Standing standing);

    /** Copies some output, and says whether there may be more at once. Throws if nobody reads. */
    boolean copyOutput() throws IOException;

    /** Once it is over and all its output is copied: says how it ended, and gives the exit status. */
    int conclude();
}
