package berth.schedule.step;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Deals things, such as tasks or GPUs, to nodes that can each take only so many. */
final class Dealer {
    private Dealer() {}

    /** How many each node gets when they take turns. The sum falls short if the nodes are full. */
    static int[] inTurns(int total, int[] most, int hand) {
        int[] counts = new int[most.length];
        turns(total, most, hand).forEach(node -> counts[node]++);
        return counts;
    }

    /** How many each node gets when each has one, and then they are filled in order. */
    static int[] packed(int total, int[] most) {
        int[] counts = inTurns(Math.min(total, most.length), most, 1);
        int left = total - Arrays.stream(counts).sum();
        for (int node = 0; node < most.length; node++) {
            int more = Math.min(left, most[node] - counts[node]);
            counts[node] += more;
            left -= more;
        }
        return counts;
    }

    /** The node of each thing, when they take turns. */
    static List<Integer> turns(int total, int[] most, int hand) {
        var nodes = new ArrayList<Integer>();
        int[] room = most.clone();
        for (int before = -1; before < nodes.size(); ) {
            before = nodes.size();
            for (int node = 0; node < room.length; node++) {
                int taken = Math.min(total - nodes.size(), Math.min(hand, room[node]));
                room[node] -= taken;
                nodes.addAll(Collections.nCopies(taken, node));
            }
        }
        return nodes;
    }
}
