package berth.cli.top;

import java.util.List;
import java.util.function.UnaryOperator;

/** What reaches the one thread that holds the scene and draws. */
sealed interface Event {
    /** Keys that came together. */
    record Typed(List<Key> keys) implements Event {}

    record Changed(UnaryOperator<Scene> change) implements Event {}

    /** The screen may no longer hold what was drawn. */
    record Disturbed() implements Event {}

    record Suspended() implements Event {}

    record Signalled(int number) implements Event {}

    record Failed(Throwable cause) implements Event {}
}
