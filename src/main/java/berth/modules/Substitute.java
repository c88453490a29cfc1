package berth.modules;

import java.util.List;

/** What becomes of a module that another cluster's script loads. */
public sealed interface Substitute {
    /** It is here, or that cannot be known. */
    record Present() implements Substitute {}

    /** The same software is here. These are loaded instead, in order, and the last is the software itself. */
    record Mapped(List<String> words) implements Substitute {
        public Mapped {
            words = List.copyOf(words);
        }
    }

    record Absent() implements Substitute {}
}
