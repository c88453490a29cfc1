package berth.slurm;

import berth.model.Text;

/** One argument, and where it was written: a script's line, a variable's name, or empty for the command line. */
record Word(String text, String source) {
    /** Adds the place to a message, if the user would otherwise have to search for it. */
    String locate(String message) {
        return source.isEmpty() ? message : message + "\nin " + Text.printable(source);
    }
}
