package berth.advice.check.body;

import berth.advice.check.Fix;
import berth.advice.shell.Word;
import java.util.List;
import java.util.Optional;

/** {@code berth pin} in a script. */
final class PinCalls {
    private PinCalls() {}

    static boolean isPin(Call call) {
        return call.is("berth") && call.kind() == Call.Kind.WRAPPER;
    }

    static boolean setsTheMask(Call pin) {
        return pin.options()
                .get("mask", "no-mask")
                .map(option -> option.name().equals("mask"))
                .orElse(true);
    }

    static String command(boolean tiles) {
        return tiles ? "berth pin --cell tile --" : "berth pin --";
    }

    /** Inserts it before the launcher's program. Empty where it is not certain which word the program is. */
    static Optional<Fix> inserted(Call launcher, boolean tiles) {
        return inserted(launcher, command(tiles) + " ");
    }

    /** {@code words} are berth pin and its options as they are written, with the space after them. */
    static Optional<Fix> inserted(Call launcher, String words) {
        List<Word> program = launcher.options().operands();
        // After a colon, mpirun is given another program.
        return program.isEmpty() || program.stream().anyMatch(word -> word.is(":"))
                ? Optional.empty()
                : launcher.editable(Fix.insert(program.getFirst().start(), words));
    }
}
