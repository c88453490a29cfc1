package berth.schedule.place;

import static java.util.Objects.requireNonNullElse;

import berth.model.Demand;
import berth.model.Device;
import berth.model.Resources;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one node can give a job that takes only cores near its GPUs. */
record NearCores(Demand demand, UsableDevices choice, CorePool cores) {
    /** Null for any other job. A whole node comes with all its cores. */
    static @Nullable NearCores of(Demand demand, UsableDevices choice, Vacancy vacancy, Locality locality) {
        Resources wanted = demand.resources();
        return demand.placement().onlyNearCores()
                        && !wanted.exclusive()
                        && (wanted.gpusOn(1) > 0 || wanted.shards() != null)
                ? new NearCores(demand, choice, locality.cores(vacancy, demand))
                : null;
    }

    /** The most free CPUs that any group of so many GPUs has near it. */
    long cpusNear(int gpus) {
        return choice.roomiest(gpus, cores).map(cores::near).orElse(0L);
    }

    boolean reaches(int tasks, int gpus) {
        return cpusNear(gpus) >= demand.cpusFor(tasks, gpus);
    }

    /** The largest number, up to a limit, that has cores for the tasks that come with it. */
    int mostGpus(int limit) {
        Resources wanted = demand.resources();
        int gpus = wanted.gpusInAll() == null
                ? limit
                : Math.min(limit, wanted.gpusInAll().count() - (demand.leastNodes() - 1) * Offer.leastGpus(wanted));
        while (gpus > 0 && !reaches(tasksWith(gpus), gpus)) {
            gpus--;
        }
        return Math.max(0, gpus);
    }

    /** For a GPU that is to be shared. */
    long cpusNear(Device gpu) {
        return cores.near(List.of(gpu));
    }

    private int tasksWith(int gpus) {
        Resources wanted = demand.resources();
        return wanted.gpusPerTask() != null
                ? Math.max(1, gpus / wanted.gpusForEachTask())
                : Math.max(1, gpus * requireNonNullElse(wanted.tasksPerGpu(), 0));
    }
}
