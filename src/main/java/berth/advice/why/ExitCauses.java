package berth.advice.why;

import berth.engine.Explanation.Cause;
import berth.slurm.Signals;
import java.util.Optional;

/** What an exit code or a signal usually means. */
final class ExitCauses {
    static final String EXIT_CODE = "exit-code";

    /** A shell reports a command that a signal killed as this plus the signal's number. */
    private static final int AFTER_A_SIGNAL = 128;

    private static final int HIGHEST_NAMED_SIGNAL = 31;

    private ExitCauses() {}

    static Cause cause(int code, int signal) {
        if (signal != 0) {
            return new Cause(
                    "signal",
                    "it was killed by " + name(signal),
                    likelyCause(signal).stream().toList());
        }
        int inner = code - AFTER_A_SIGNAL;
        if (inner > 0 && inner <= HIGHEST_NAMED_SIGNAL) {
            return new Cause(
                    "signal",
                    "it ended with exit code %d, as a shell does after a command is killed by %s"
                            .formatted(code, name(inner)),
                    likelyCause(inner).stream().toList());
        }
        String message = "it ended with exit code " + code;
        return switch (code) {
            case 124 -> Cause.of(EXIT_CODE, message, "that is what `timeout` gives when its command takes too long");
            case 126 ->
                Cause.of(
                        EXIT_CODE,
                        message + ", which a shell gives for a command that it cannot run",
                        "the file may lack `chmod +x`, be a folder, or be built for another machine");
            case 127 ->
                Cause.of(
                        EXIT_CODE,
                        message + ", which a shell gives for a command or a library that it cannot find",
                        "check its spelling and the job's PATH; `berth modules NAME` finds a module that has it");
            default -> Cause.of(EXIT_CODE, message);
        };
    }

    private static String name(int signal) {
        return signal > HIGHEST_NAMED_SIGNAL
                ? "signal " + signal
                : "signal %d (SIG%s)".formatted(signal, Signals.name(signal));
    }

    private static Optional<String> likelyCause(int signal) {
        return Optional.ofNullable(
                switch (Signals.name(signal)) {
                    case "HUP" -> "that comes when a terminal closes or a connection drops";
                    case "INT" -> "that comes from Ctrl-C, or from `scancel --signal`";
                    case "ILL" -> "the program was probably built for a newer CPU than its node has";
                    case "ABRT" ->
                        "the program stopped itself, as after a failed assertion or an uncaught C++ exception";
                    case "BUS" -> "a mapped file was probably cut short, or shared memory (/dev/shm) ran out";
                    case "FPE" -> "that is an arithmetic fault, most often an integer divided by zero";
                    case "KILL" ->
                        "the kernel sends that when memory runs out, which `dmesg` would show; so does `kill -9`";
                    case "SEGV" ->
                        "the program touched memory that is not its own: a bug, mismatched libraries, or a full stack";
                    case "PIPE" -> "it wrote to a pipe or a socket whose reader had gone";
                    case "TERM" -> "something asked it to stop, such as `kill` or `scancel --signal`";
                    case "USR1", "USR2" ->
                        "that probably came from --signal or `scancel --signal`, and the program has no handler for it";
                    case "XCPU" -> "it reached its limit on CPU time (`ulimit -t`)";
                    case "XFSZ" -> "it reached its limit on the size of a file (`ulimit -f`)";
                    default -> null;
                });
    }
}
