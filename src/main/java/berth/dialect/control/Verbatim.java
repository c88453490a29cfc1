package berth.dialect.control;

import berth.dialect.Call;
import berth.model.Problem;

/** A fault that scontrol or scancel reports as it is, without the usual "COMMAND: error:" before it. */
final class Verbatim extends Problem {
    Verbatim(String message) {
        super(message);
    }

    void report(Call call) {
        call.relay().err(getMessage() + "\n");
    }
}
