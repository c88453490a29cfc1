package berth.dialect;

import berth.model.Problem;

/** A fault that scontrol or scancel reports as it is, without the usual "COMMAND: error:" before it. */
public final class UnprefixedProblem extends Problem {
    public UnprefixedProblem(String message) {
        super(message);
    }

    public void report(Call call) {
        call.relay().err(getMessage() + "\n");
    }
}
