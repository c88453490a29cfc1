package berth.cluster.ssh;

import berth.model.Text;

/** The last of what ssh and the start-up files have printed, kept in case it explains a failure. Any thread may add. */
final class Noise {
    static final int MOST_CHARACTERS = 2_000;

    private final StringBuilder lines = new StringBuilder();

    synchronized void add(String line) {
        if (!line.isBlank()) {
            lines.append('\n').append(Text.printable(line.strip()));
            lines.delete(0, Math.max(0, lines.length() - MOST_CHARACTERS));
        }
    }

    /** To put after a message: each line has its newline before it. */
    synchronized String text() {
        return lines.toString();
    }
}
