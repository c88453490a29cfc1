package berth.cli.run;

import berth.engine.Standing;
import java.io.IOException;

/** What {@code berth run} shows of a job, or of an array, while a {@link Follower} follows it. */
interface Display {
    void show(Standing standing);

    /** Copies some output, and says whether there may be more at once. Throws if nobody reads. */
    boolean copyOutput() throws IOException;

    /** Clears what it has left on the terminal's last line, so that something else can be said. */
    default void standAside() {}

    /** Once it is over and all its output is copied: says how it ended, and gives the exit status. */
    int conclude();
}
