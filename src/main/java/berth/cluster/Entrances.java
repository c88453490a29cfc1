package berth.cluster;

import berth.engine.Entrance;
import berth.model.Caller;
import berth.model.JobId;
import berth.os.ShellText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The ways from a login node to a job's node. A step comes first, since it sees the job's own /tmp where that is private. */
record Entrances(LoginNode login, Caller caller) {
    /** They stand for srun's options, or for another job that berth runs in. Those that say which cluster stay. */
    private static final Pattern STEERING = Pattern.compile("SRUN_.*|SLURM_(?!CONF|CLUSTERS|JWT).*");

    List<Entrance> into(JobId job, String node) {
        return List.of(
                new Entrance("srun", words -> login.start(step(job, node, words), environment())),
                new Entrance("ssh " + node, words -> login.start(ssh(node, words), environment())));
    }

    /** It takes nothing from the job's own steps. Without --unbuffered, Slurm would hold output back until a line ends. */
    private static List<String> step(JobId job, String node, List<String> words) {
        return Stream.concat(
                        Stream.of(
                                "srun",
                                "--jobid=" + job,
                                "--job-name=" + OwnSteps.PORTAL,
                                "--overlap",
                                "--nodelist=" + node,
                                "--nodes=1",
                                "--ntasks=1",
                                "--mem=0",
                                "--gres=none",
                                "--mpi=none",
                                "--unbuffered"),
                        words.stream())
                .toList();
    }

    private static List<String> ssh(String node, List<String> words) {
        return List.of("ssh", "-Tax", "-oBatchMode=yes", "-oConnectTimeout=10", "--", node, ShellText.words(words));
    }

    private Map<String, String> environment() {
        var variables = new LinkedHashMap<>(caller.environment());
        variables.keySet().removeIf(STEERING.asMatchPredicate());
        return variables;
    }
}
