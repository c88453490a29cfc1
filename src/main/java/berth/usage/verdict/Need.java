package berth.usage.verdict;

import berth.model.Memory;
import berth.model.TimeLimit;
import berth.usage.JobUse;
import berth.usage.Measure;
import java.time.Duration;

/** How much of one resource a job should ask for, headroom included. */
sealed interface Need {
    /** What a peak is multiplied by, since the next run will differ and samples miss brief peaks. */
    double HEADROOM = 1.25;

    /** Orders the needs of one kind. */
    long amount();

    /** Whether it is less than the job had. Only a job that showed all its work may be told so. */
    boolean shrinks(JobUse job);

    record Devices(int inAll, int mostOnANode, int nodes) implements Need {
        @Override
        public long amount() {
            return inAll;
        }

        @Override
        public boolean shrinks(JobUse job) {
            return true;
        }
    }

    /** On each node. All of a GPU's stand for the whole GPU. */
    record Shards(int count) implements Need {
        @Override
        public long amount() {
            return count;
        }

        @Override
        public boolean shrinks(JobUse job) {
            return job.grant().shards() == 0;
        }
    }

    record Cpus(int inAll) implements Need {
        /** Twice the mean leaves room for bursts, and more than the peak would never be used. */
        static Cpus toCover(Measure cores) {
            return new Cpus((int) Math.max(1, Math.ceil(Math.min(cores.mean() * 2, cores.peak() * HEADROOM))));
        }

        @Override
        public long amount() {
            return inAll;
        }

        @Override
        public boolean shrinks(JobUse job) {
            return inAll < job.grant().cpus();
        }
    }

    record NodeMemory(Memory size) implements Need {
        /** In whole gigabytes. */
        static NodeMemory toHold(double bytes) {
            return new NodeMemory(new Memory(Math.max(1, (long) Math.ceil(bytes * HEADROOM / (1 << 30))) << 10));
        }

        @Override
        public long amount() {
            return size.mebibytes();
        }

        @Override
        public boolean shrinks(JobUse job) {
            return job.grant().memory().exceeds(size.times(job.grant().nodes().size()));
        }
    }

    record Time(TimeLimit limit) implements Need {
        /** Rounded up to 5 minutes, or from two hours on to whole hours. */
        static Time twice(Duration time) {
            long minutes = Math.max(1, Math.ceilDiv(time.toSeconds() * 2, 60));
            long unit = minutes < 120 ? 5 : 60;
            return new Time(new TimeLimit(Math.ceilDiv(minutes, unit) * unit));
        }

        @Override
        public long amount() {
            return limit.minutes();
        }

        @Override
        public boolean shrinks(JobUse job) {
            return job.demand().timeLimit().exceeds(limit);
        }
    }
}
