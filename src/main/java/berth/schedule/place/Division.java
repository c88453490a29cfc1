package berth.schedule.place;

import java.math.BigInteger;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Divides a job's tasks, or its GPUs, among its nodes. */
record Division(long total, int nodes, IntUnaryOperator least, IntUnaryOperator most) {
    interface Rule {
        boolean allows(int node, int part);
    }

    /** Each node gets its least, and the rest fills the nodes in order. */
    int[] filled() {
        int[] parts = new int[nodes];
        long spare = total;
        for (int i = 0; i < nodes; i++) {
            parts[i] = least.applyAsInt(i);
            spare -= parts[i];
        }
        for (int i = 0; i < nodes && spare > 0; i++) {
            int more = (int) Math.min(spare, most.applyAsInt(i) - parts[i]);
            parts[i] += more;
            spare -= more;
        }
        return parts;
    }

    /** As {@link #filled}, or as near to that as the rule lets it be. */
    Optional<int[]> obeying(Rule rule) {
        int[] parts = filled();
        return IntStream.range(0, nodes).allMatch(node -> rule.allows(node, parts[node]))
                ? Optional.of(parts)
                : search(rule);
    }

    private Optional<int[]> search(Rule rule) {
        // Bit n of sums[i] says that the nodes from i on can take n between them.
        BigInteger[] sums = new BigInteger[nodes + 1];
        sums[nodes] = BigInteger.ONE;
        for (int node = nodes - 1; node >= 0; node--) {
            sums[node] =
                    allowed(node, rule).mapToObj(sums[node + 1]::shiftLeft).reduce(BigInteger.ZERO, BigInteger::or);
        }
        if (!sums[0].testBit((int) total)) {
            return Optional.empty();
        }
        int[] parts = new int[nodes];
        for (int node = 0, left = (int) total; node < nodes; left -= parts[node++]) {
            int toGive = left;
            BigInteger later = sums[node + 1];
            parts[node] = allowed(node, rule)
                    .filter(part -> part <= toGive && later.testBit(toGive - part))
                    .max()
                    .orElseThrow();
        }
        return Optional.of(parts);
    }

    private IntStream allowed(int node, Rule rule) {
        return IntStream.rangeClosed(least.applyAsInt(node), most.applyAsInt(node))
                .filter(part -> rule.allows(node, part));
    }
}
