package berth.cli.doctor;

import java.util.Locale;

/** One line of what {@code berth doctor} says. */
record Finding(Level level, String topic, String detail) {
    enum Level {
        OK,
        NOTE,
        PROBLEM;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
