package berth.model;

import java.util.Optional;

public record JobId(long number) implements Comparable<JobId> {
    public static Optional<JobId> parse(String text) {
        return text.matches("\\d{1,18}") ? Optional.of(new JobId(Long.parseLong(text))) : Optional.empty();
    }

    public JobId next() {
        return new JobId(number + 1);
    }

    @Override
    public int compareTo(JobId other) {
        return Long.compare(number, other.number);
    }

    @Override
    public String toString() {
        return Long.toString(number);
    }
}
