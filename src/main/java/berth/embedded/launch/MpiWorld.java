package berth.embedded.launch;

import berth.embedded.Setting;
import berth.model.Allocation;
import berth.model.Job;
import berth.model.Launch.Pmi;
import berth.model.Program;
import berth.model.Step;
import berth.model.Text;
import berth.os.Disk;
import berth.os.Frame;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a step's tasks, and its shepherd, must know for srun's tasks to form one MPI world. */
record MpiWorld(Job job, Step step, Program program) {
    /** A step's key alone would not do for a name, since other users can list it. */
    private static final String SECRET = UUID.randomUUID().toString();

    private static final Pattern OF_ANOTHER_WORLD =
            Pattern.compile("PMI_(FD|RANK|SIZE|JOBID)|PMIX_(NAMESPACE|RANK|SERVER_URI\\d*)");

    /** MPICH reads an answer into 1024 bytes. */
    private static final int LONGEST_MAPPING = 900;

    /** Makes inherited variables into those that all the step's tasks have. */
    void settle(Map<String, String> variables) {
        variables.keySet().removeIf(OF_ANOTHER_WORLD.asMatchPredicate());
        if (!isServed()) {
            return;
        }
        variables.put("PMI_SIZE", Integer.toString(step.allocation().taskCount()));
        variables.put("PMI_JOBID", job.id() + "." + step.label());
        variables.put("PMIX_NAMESPACE", name());
        // MPICH 5 will not choose between PMI and PMIx by itself.
        variables.putIfAbsent("MPIR_CVAR_PMI_VERSION", "1");
        // Intel MPI has a client of its own. A centre's library is missing here, or else calls a real Slurm.
        variables.remove("I_MPI_PMI_LIBRARY");
    }

    /** On a simulated node, settings that call for real hardware are put right as the rank starts. */
    List<String> starting(List<String> command, Setting setting) {
        Map<String, String> variables = program.environment();
        boolean needsHardware = variables.containsKey("I_MPI_OFFLOAD") || variables.containsKey("FI_PROVIDER");
        return needsHardware && isServed() && setting.site().simulated()
                ? Stream.concat(Stream.of("/bin/sh", Disk.name(setting.release().simulatedRank())), command.stream())
                        .toList()
                : command;
    }

    Map<String, String> variablesOf(Step.Task task) {
        String rank = Integer.toString(task.number());
        return isServed() ? Map.of("PMI_RANK", rank, "PMIX_RANK", rank) : Map.of();
    }

    Frame frame() {
        return isServed()
                ? Frame.of(
                        "world",
                        name(),
                        mapping(step.tasks().stream().map(Step.Task::node).toList()))
                : Frame.of("world");
    }

    /**
     * Which ranks share a node, in blocks of (first node, nodes, ranks on each). Empty if that is too long to say, and
     * the ranks then compare their host names.
     */
    static String mapping(List<Integer> nodeOfEachRank) {
        record Block(int firstNode, int nodes, int ranksOnEach) {}
        var blocks = new ArrayList<Block>();
        for (int start = 0, end = 0; start < nodeOfEachRank.size(); start = end) {
            int node = nodeOfEachRank.get(start);
            while (end < nodeOfEachRank.size() && nodeOfEachRank.get(end) == node) {
                end++;
            }
            Block last = blocks.isEmpty() ? null : blocks.getLast();
            if (last != null && last.firstNode + last.nodes == node && last.ranksOnEach == end - start) {
                blocks.set(blocks.size() - 1, new Block(last.firstNode, last.nodes + 1, last.ranksOnEach));
            } else {
                blocks.add(new Block(node, 1, end - start));
            }
        }
        String mapping = blocks.stream()
                .map(block -> "(" + block.firstNode + "," + block.nodes + "," + block.ranksOnEach + ")")
                .collect(Collectors.joining(",", "(vector,", ")"));
        return mapping.length() <= LONGEST_MAPPING ? mapping : "";
    }

    private boolean isServed() {
        Pmi pmi = program.launchOrPlain().pmi();
        Allocation own = step.allocation();
        return pmi == Pmi.ALWAYS
                || (pmi == Pmi.FOR_SEVERAL
                        && (own.shares().size() > 1 || own.first().tasks() > 1));
    }

    /** MPI libraries name their shared memory after it, and no other user can guess it. */
    private String name() {
        return "berth-" + UUID.nameUUIDFromBytes(Text.encode(SECRET + step.key()));
    }
}
