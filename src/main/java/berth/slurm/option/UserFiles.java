package berth.slurm.option;

import berth.model.Text;
import java.io.IOException;

/** Reads the files that options name, as the user. */
@FunctionalInterface
public interface UserFiles {
    /** At most {@code limit} bytes. The exception's message is the cause in the system's words. */
    byte[] read(String path, int limit) throws IOException;

    /** All of a small file. */
    default String text(String path) throws IOException {
        int limit = BatchScript.LARGEST_BYTES;
        byte[] content = read(path, limit + 1);
        if (content.length > limit) {
            throw new IOException("it is larger than 4 MB");
        }
        return Text.decode(content);
    }
}
