package berth.cli.tools;

import berth.model.Problem;

/** Options that parse, but that a tool cannot follow. */
final class Misuse extends Problem {
    Misuse(String message) {
        super(message);
    }
}
