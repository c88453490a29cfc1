package berth.confine;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The cgroups of one run of a job: one in each hierarchy with its limits, and below those one for each step. A step's
 * is made only once the job's are complete, and the job's go with the last step's. So the folders themselves say how far
 * an earlier service got, and nothing else need be remembered.
 *
 * @param parents wherever a job of this queue may have been put
 * @param lock the same for all of the job's steps
 */
record JobCgroups(List<Cgroup> parents, String name, Object lock) {
    /** What the kernel cannot drop when memory is short. Version 1's "rss" is anonymous memory alone. */
    private static final Pattern KEPT = Pattern.compile("(?m)^(?:anon|rss|shmem) (\\d+)$");

    /** Returns the cgroups that the step's tasks enter. A job that has begun elsewhere stays there. */
    List<Cgroup> open(String step, UsableCgroups usable, CgroupLimits limits) throws IOException {
        synchronized (lock) {
            List<Cgroup> job = hasSteps() ? existing() : create(usable, limits);
            var entered = new ArrayList<Cgroup>();
            for (Cgroup group : job) {
                entered.add(group.tracksSteps() ? group.child(step) : group);
                if (group.tracksSteps()) {
                    entered.getLast().create();
                    limits.applyToStep(entered.getLast());
                }
            }
            return entered;
        }
    }

    /** Safe to repeat. Returns once the step has no process. */
    void close(String step) {
        // The hierarchy that can stop forks goes first.
        ofStep(step).stream().filter(group -> group.has(CgroupController.PIDS)).forEach(Cgroup::destroy);
        ofStep(step).stream().filter(group -> !group.has(CgroupController.PIDS)).forEach(Cgroup::destroy);
        synchronized (lock) {
            if (!hasSteps()) {
                all().forEach(Cgroup::destroy);
            }
        }
    }

    /** In bytes, with a page that its processes share counted once. Empty if the step is in no memory cgroup. */
    Optional<Long> memoryOf(String step) {
        return ofStep(step).stream()
                .filter(group -> group.has(CgroupController.MEMORY))
                .flatMap(group -> group.read("memory.stat").stream())
                .findFirst()
                .map(table -> KEPT.matcher(table)
                        .results()
                        .mapToLong(line -> Long.parseLong(line.group(1)))
                        .sum());
    }

    private List<Cgroup> create(UsableCgroups usable, CgroupLimits limits) throws IOException {
        existing().forEach(Cgroup::destroy);
        List<Cgroup> job =
                usable.parents().stream().map(parent -> parent.child(name)).toList();
        for (Cgroup group : job) {
            group.create();
            limits.applyTo(group);
        }
        return job;
    }

    private boolean hasSteps() {
        return all().stream().anyMatch(group -> group.tracksSteps() && group.hasChildren());
    }

    private List<Cgroup> ofStep(String step) {
        return all().stream()
                .filter(Cgroup::tracksSteps)
                .map(group -> group.child(step))
                .toList();
    }

    private List<Cgroup> existing() {
        return all().stream().filter(Cgroup::exists).toList();
    }

    private List<Cgroup> all() {
        return parents.stream().map(parent -> parent.child(name)).toList();
    }
}
