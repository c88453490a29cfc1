package berth.model;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** A set of array indices, kept as ranges so that a large array costs no more than a small one. */
public record Indices(List<Range> ranges) {
    /** The most that any Slurm allows. A site's own limit is lower. */
    public static final int HIGHEST = 4_000_000;

    /** {@code last} is itself a member. */
    public record Range(int first, int last, int step) {
        public Range {
            if (first < 0 || last < first || step < 1 || (last - first) % step != 0) {
                throw new IllegalArgumentException("not a range: " + first + "-" + last + ":" + step);
            }
        }

        public int size() {
            return (last - first) / step + 1;
        }
    }

    /** The ranges ascend and do not overlap. */
    public Indices {
        ranges = List.copyOf(ranges);
    }

    public static Indices of(int index) {
        return new Indices(List.of(new Range(index, index, 1)));
    }

    /** Evenly spaced members make one range. Any others make a range of each unbroken run. */
    public static Indices of(BitSet members) {
        int first = members.nextSetBit(0);
        int count = members.cardinality();
        int step = count < 3 ? 1 : members.nextSetBit(first + 1) - first;
        if (step > 1
                && members.length() - 1 == first + (long) step * (count - 1)
                && members.stream().allMatch(index -> (index - first) % step == 0)) {
            return new Indices(List.of(new Range(first, members.length() - 1, step)));
        }
        var ranges = new ArrayList<Range>();
        for (int start = first; start >= 0; start = members.nextSetBit(ranges.getLast().last + 1)) {
            ranges.add(new Range(start, members.nextClearBit(start) - 1, 1));
        }
        return new Indices(ranges);
    }

    /** Whether there are some, in order, and none is too high. */
    boolean areOfAnArray() {
        return !isEmpty()
                && last() <= HIGHEST
                && IntStream.range(1, ranges.size()).allMatch(i -> ranges.get(i - 1).last < ranges.get(i).first);
    }

    public boolean isEmpty() {
        return ranges.isEmpty();
    }

    public int size() {
        int size = 0;
        for (Range range : ranges) {
            size += range.size();
        }
        return size;
    }

    public int first() {
        return ranges.getFirst().first;
    }

    public int last() {
        return ranges.getLast().last;
    }

    public boolean contains(int index) {
        for (Range range : ranges) {
            if (index <= range.last) {
                return index >= range.first && (index - range.first) % range.step == 0;
            }
        }
        return false;
    }

    public IntStream stream() {
        return ranges.stream()
                .flatMapToInt(range -> IntStream.range(0, range.size()).map(i -> range.first + i * range.step));
    }

    public Indices and(Indices others) {
        if (size() == 1 || others.size() == 1) {
            Indices one = size() == 1 ? this : others;
            return contains(one.first()) && others.contains(one.first()) ? one : new Indices(List.of());
        }
        BitSet both = bits();
        both.and(others.bits());
        return of(both);
    }

    public Indices without(Indices others) {
        if (!isEmpty() && others.size() == 1 && others.first() == first()) {
            Range head = ranges.getFirst();
            var rest = new ArrayList<>(ranges.subList(1, ranges.size()));
            if (head.size() > 1) {
                rest.addFirst(new Range(head.first + head.step, head.last, head.step));
            }
            return new Indices(rest);
        }
        BitSet rest = bits();
        rest.andNot(others.bits());
        return of(rest);
    }

    /** As Slurm writes it: "1-5,9", or "0-8:2". */
    @Override
    public String toString() {
        var text = new StringJoiner(",");
        for (Range range : ranges) {
            if (range.size() == 1) {
                text.add(Integer.toString(range.first));
            } else if (range.step > 1 && range.size() == 2) {
                text.add(range.first + "," + range.last);
            } else {
                text.add(range.first + "-" + range.last + (range.step > 1 ? ":" + range.step : ""));
            }
        }
        return text.toString();
    }

    private BitSet bits() {
        var bits = new BitSet();
        for (Range range : ranges) {
            if (range.step == 1) {
                bits.set(range.first, range.last + 1);
            } else {
                IntStream.range(0, range.size()).forEach(i -> bits.set(range.first + i * range.step));
            }
        }
        return bits;
    }
}
