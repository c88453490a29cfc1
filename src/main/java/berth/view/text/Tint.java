package berth.view.text;

/** How text stands out. It only ever repeats what the words say, since many screens show no colour. */
public enum Tint {
    PLAIN(0),
    BOLD(1),
    DIM(2),
    RED(31),
    GREEN(32),
    YELLOW(33),
    BLUE(34),
    MAGENTA(35),
    CYAN(36);

    private final int code;

    Tint(int code) {
        this.code = code;
    }

    String around(String text) {
        return this == PLAIN || text.isBlank() ? text : "\033[" + code + "m" + text + "\033[0m";
    }
}
