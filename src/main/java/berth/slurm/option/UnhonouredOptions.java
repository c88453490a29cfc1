package berth.slurm.option;

import static berth.slurm.option.Option.refused;
import static berth.slurm.option.Option.withoutEffect;

import java.util.List;

/** The rows of {@link JobOptions} that berth warns about or refuses, each with its reason. */
final class UnhonouredOptions {
    static final Option DISPLAY =
            withoutEffect("--x11[=WHERE]", "a job runs on this machine, and has your DISPLAY as it is");
    static final Option PORTS = refused("--resv-ports[=N]", "berth reserves no ports");
    static final Option BATCH_NODE = refused("--batch=FEATURES", "the script always runs on the first node");

    private UnhonouredOptions() {}

    static List<Option> withoutEffects() {
        String clocks = "berth sets no clocks and no power caps";
        String readings = "berth takes its own readings, which berth report shows";
        String reserved = "no core is set aside for the system";
        return List.of(
                withoutEffect("-s, --oversubscribe", "jobs never share a core"),
                withoutEffect("--priority=N", "the scheduler sets priorities; use --nice or scontrol top"),
                withoutEffect("-k, --no-kill[=off]", "a job's nodes never fail one at a time")
                        .checkedBy(HonouredOptions.oneOf("--no-kill", "|off|no|set", "give off, or no value")),
                withoutEffect("--cpu-freq=RANGE", clocks),
                withoutEffect("--gpu-freq=RANGE", clocks),
                withoutEffect("--power=FLAGS", clocks),
                withoutEffect("--acctg-freq=LIST", readings),
                withoutEffect("--profile=LIST", readings),
                withoutEffect("-S, --core-spec=N", reserved),
                withoutEffect("--thread-spec=N", reserved),
                withoutEffect("--delay-boot=MINUTES", "berth restarts no nodes"),
                withoutEffect("--network=TYPE", "berth sets up no network"),
                withoutEffect("--cluster-constraint=LIST", "there is no federation"),
                withoutEffect("--mcs-label=LABEL", "jobs have no security labels"),
                withoutEffect("--extra=TEXT", "berth keeps no such field; use --comment")
                        .fromLaterRelease(),
                withoutEffect("--stepmgr", "the service manages all steps").fromLaterRelease());
    }

    static List<Option> refusals() {
        String layout = "a site has no map of its network; name nodes with --nodelist";
        String buffers = "there are no burst buffers";
        String containers = "start the container from the script";
        String identity = "a job runs as whoever submits it";
        return List.of(
                refused("--prefer=FEATURES", "a feature is either needed or not; use --constraint"),
                refused("--gpus-per-socket=N", "berth does not count GPUs by socket; use --gpus-per-node"),
                refused("--resources=LIST", "a site has no hierarchical resources")
                        .fromLaterRelease(),
                refused("--contiguous", layout),
                refused("--segment=N", layout).fromLaterRelease(),
                refused("--consolidate-segments", layout).fromLaterRelease(),
                refused("--spread-segments", layout).fromLaterRelease(),
                refused("--bb=SPEC", buffers),
                refused("--bbf=FILE", buffers),
                refused("--container=BUNDLE", containers),
                refused("--container-id=ID", containers).fromLaterRelease(),
                refused("--oom-kill-step[=0|1]", "use --kill-on-bad-exit to end a step when one of its tasks is killed")
                        .fromLaterRelease(),
                refused("--reboot", "berth restarts no nodes"),
                refused("--context=CONTEXT", identity),
                refused("--uid=USER", identity),
                refused("--gid=GROUP", identity));
    }
}
