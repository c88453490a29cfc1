package berth.service;

import berth.model.Caller;
import berth.os.Frame;
import berth.os.Machine;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Reads the relay's description of a caller. */
public final class Callers {
    public interface Frames {
        Frame next() throws IOException;
    }

    private Callers() {}

    public static Caller read(Frames frames) throws IOException {
        List<String> arguments = frames.next().expect("arguments", 0).texts();
        Map<String, String> environment =
                Machine.variables(frames.next().expect("environment", 0).texts());
        Frame process = frames.next().expect("process", 6);
        Frame limits = frames.next().expect("limits", 0);
        try {
            return new Caller(
                    arguments,
                    environment,
                    process.text(0),
                    (int) process.number(1),
                    process.number(2),
                    new Caller.Terminals(process.flag(3), process.flag(4), process.flag(5)),
                    limits.texts().stream().map(Long::valueOf).toList());
        } catch (NumberFormatException malformed) {
            throw new IOException("a caller's description has text where a number belongs", malformed);
        }
    }

    /** Stands for this process where only its variables matter. */
    static Caller ownVariables() {
        return new Caller(
                List.of(),
                Machine.THIS.variablesOf("self"),
                "/",
                0,
                0,
                new Caller.Terminals(false, false, false),
                List.of());
    }
}
