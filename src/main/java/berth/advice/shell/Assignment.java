package berth.advice.shell;

/** {@code NAME=value}. The value of an array, of an element or of {@code +=} is unknown. */
public record Assignment(int start, String name, Word value) {
    public int end() {
        return value.end();
    }
}
