package berth.schedule.step;

import static java.util.Objects.requireNonNullElse;

import berth.model.Core;
import berth.model.CpuOrder;
import berth.model.CpuOrder.Turn;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Hands out the CPUs of a node, a socket or a core, whose parts take turns as a {@link CpuOrder} says. */
abstract sealed class CpuWheel {
    static CpuWheel of(Collection<List<Core>> sockets, CpuOrder order, boolean wholeCores) {
        Turn cores = requireNonNullElse(order.cores(), Turn.BLOCK);
        return new Parts(
                order.sockets(),
                sockets.stream()
                        .map(socket -> new Parts(cores, socket.stream().map(core -> new Threads(core, wholeCores)))));
    }

    abstract int left();

    /** Only while some are left. */
    abstract int take();

    abstract void beginTask(int cpus);

    abstract void endTask();

    private static final class Threads extends CpuWheel {
        private final Deque<Integer> free;
        private final boolean whole;

        Threads(Core core, boolean whole) {
            this.free = new ArrayDeque<>(core.cpus());
            this.whole = whole;
        }

        @Override
        int left() {
            return free.size();
        }

        @Override
        int take() {
            return free.remove();
        }

        @Override
        void beginTask(int cpus) {}

        @Override
        void endTask() {
            if (whole) {
                free.clear();
            }
        }
    }

    private static final class Parts extends CpuWheel {
        private final Turn turn;
        /** Those with CPUs left. It is the first one's turn. */
        private final Deque<CpuWheel> parts = new ArrayDeque<>();

        private final Set<CpuWheel> begun = new HashSet<>();

        Parts(Turn turn, Stream<? extends CpuWheel> parts) {
            this.turn = turn;
            parts.forEach(this.parts::add);
        }

        @Override
        int left() {
            return parts.stream().mapToInt(CpuWheel::left).sum();
        }

        @Override
        int take() {
            CpuWheel part = parts.getFirst();
            int cpu = part.take();
            begun.add(part);
            if (part.left() == 0) {
                parts.remove();
            } else if (turn == Turn.FCYCLIC) {
                passTurn();
            }
            return cpu;
        }

        /** In cyclic order, a task is kept within one part if any has room for it. */
        @Override
        void beginTask(int cpus) {
            if (turn == Turn.CYCLIC && parts.stream().anyMatch(part -> part.left() >= cpus)) {
                while (parts.getFirst().left() < cpus) {
                    passTurn();
                }
            }
            parts.stream().limit(1).forEach(part -> part.beginTask(cpus));
        }

        @Override
        void endTask() {
            if (turn == Turn.CYCLIC && begun.contains(parts.peek())) {
                passTurn();
            }
            begun.forEach(CpuWheel::endTask);
            parts.removeIf(part -> begun.contains(part) && part.left() == 0);
            begun.clear();
        }

        private void passTurn() {
            parts.add(parts.remove());
        }
    }
}
