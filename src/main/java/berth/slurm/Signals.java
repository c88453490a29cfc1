package berth.slurm;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Linux's signals, by number or by name with or without "SIG", in any case. */
public final class Signals {
    private static final int HIGHEST = 64;

    /** From number 1 up. */
    private static final List<String> NAMES = List.of("""
            HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP TTIN TTOU
            URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS""".split("\\s"));

    private Signals() {}

    public static Optional<Integer> parse(String text) {
        String name = text.strip().toUpperCase(Locale.ROOT);
        int number =
                name.matches("\\d{1,9}") ? Integer.parseInt(name) : NAMES.indexOf(name.replaceFirst("^SIG", "")) + 1;
        return number >= 1 && number <= HIGHEST ? Optional.of(number) : Optional.empty();
    }

    /** "USR1", or the number of a signal that has no name. */
    public static String name(int number) {
        return number >= 1 && number <= NAMES.size() ? NAMES.get(number - 1) : Integer.toString(number);
    }
}
