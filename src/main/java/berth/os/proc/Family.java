package berth.os.proc;

import berth.os.Disk;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The descendants of one subreaper. A process that is one of them stays one until it ends. */
final class Family {
    private static final Pattern PROPORTIONAL_SIZE = Pattern.compile("(?m)^Pss:\\s*(\\d+) kB");
    private static final int MOST_PASSES = 3;

    /** @param sharedBytes the part of its resident size that is counted for others */
    private record Member(ProcessStat stat, long sharedBytes) {}

    private final long head;

    /** Parents come before their children. */
    private final LinkedHashMap<Long, Member> members = new LinkedHashMap<>();

    /** The last CPU time of those who went and left it to no member. */
    private Duration ofTheDeparted = Duration.ZERO;

    Family(long head) {
        this.head = head;
    }

    /** Its parent must be in already. Until it is weighed, a fork is taken to share all that it can with its parent. */
    void admit(ProcessStat child) {
        Member known = members.get(child.pid());
        if (known != null && known.stat.isSameAs(child)) {
            return;
        }
        Member parent = members.get(child.parent());
        long inherited = child.isFork() && parent != null ? parent.stat.residentBytes() : 0;
        members.putLast(child.pid(), new Member(child, Math.min(inherited, child.residentBytes())));
    }

    boolean has(long pid) {
        return pid == head || members.containsKey(pid);
    }

    int size() {
        return members.size();
    }

    /** Empty once the head has gone. */
    Optional<Families.Use> read() {
        for (int pass = 1; ; pass++) {
            Optional<ProcessStat> reaper = ProcessStat.of(head);
            int before = members.size();
            refresh();
            // The time of one that has gone moves to its parent, perhaps only after the parent was read.
            if (members.size() == before || pass == MOST_PASSES) {
                return reaper.map(it -> use(it.childrensCpu()));
            }
        }
    }

    /** For a family that has no head to take over the time of those who end. */
    Families.Use readWithoutHead() {
        refresh();
        return use(ofTheDeparted);
    }

    /** Has the kernel divide each shared page among its users. That walks all their pages, so it is slow. */
    void weigh() {
        members.replaceAll((pid, member) -> Disk.read(Path.of("/proc/" + pid + "/smaps_rollup"))
                .flatMap(table -> PROPORTIONAL_SIZE.matcher(table).results().findFirst())
                .map(line -> Long.parseLong(line.group(1)) << 10)
                .flatMap(own -> member.stat.again().map(now -> new Member(now, Math.max(0, now.residentBytes() - own))))
                .orElse(member));
    }

    private void refresh() {
        var passedOn = new HashSet<Long>();
        for (var entries = members.entrySet().iterator(); entries.hasNext(); ) {
            Map.Entry<Long, Member> entry = entries.next();
            Member last = entry.getValue();
            ProcessStat now = last.stat.again().orElse(null);
            if (now == null) {
                entries.remove();
                if (members.containsKey(last.stat.parent()) || passedOn.contains(last.stat.parent())) {
                    passedOn.add(entry.getKey());
                } else {
                    ofTheDeparted = ofTheDeparted.plus(last.stat.cpu());
                }
            } else {
                boolean hasExecuted = last.stat.isFork() && !now.isFork();
                entry.setValue(new Member(now, hasExecuted ? 0 : last.sharedBytes));
            }
        }
    }

    private Families.Use use(Duration ofTheEnded) {
        Duration cpu = ofTheEnded;
        long sum = 0;
        long largest = 0;
        for (Member member : members.values()) {
            cpu = cpu.plus(member.stat.cpu());
            sum += Math.max(0, member.stat.residentBytes() - member.sharedBytes);
            largest = Math.max(largest, member.stat.residentBytes());
        }
        // The sum is too low once those who shared a process's pages have gone.
        return new Families.Use(members.keySet(), cpu, Math.max(sum, largest));
    }
}
