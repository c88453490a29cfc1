package berth.dialect.launch;

import static java.util.Objects.requireNonNull;

import berth.device.Backend;
import berth.dialect.Attachment;
import berth.dialect.Call;
import berth.engine.Host;
import berth.model.Backdrop;
import berth.model.Caller;
import berth.model.Device;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobState;
import berth.model.Launch;
import berth.model.Node;
import berth.model.Outcome;
import berth.model.Problem;
import berth.model.Program;
import berth.model.Resources;
import berth.model.Site;
import berth.model.Step;
import berth.model.StepRequest;
import berth.model.Text;
import berth.os.Machine;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * ssh on a simulated site. A real host may have a node's name, so a session on a node stays on this machine. As under
 * pam_slurm_adopt it joins a job of the user's there, here as a step, and has what the job has on that node. Any other
 * line goes to the real ssh as it is.
 */
public final class Ssh {
    public static final String COMMAND = "ssh";

    private static final int FAILED = 255;

    /** Each changes what ssh is for. The other options are about a connection, and there is none. */
    private static final Map<Character, String> REFUSED = Map.of(
            'f', "end the line with & instead",
            'N', "its ports are this machine's, so they need no tunnel",
            'W', "its ports are this machine's, so they need no tunnel",
            'O', "there is no connection to control",
            's', "its files are this machine's, so use cp");

    private static final String FORWARDING = "LRDw";

    /** A login starts afresh. These are what ssh, the login's profile and berth's own commands would have there. */
    private static final Pattern INHERITED =
            Pattern.compile("HOME|USER|LOGNAME|SHELL|PATH|TERM|TZ|LANG|LC_\\w+|XDG_\\w+|BERTH_HOME");

    private static final String INTEL_MASK = "ZE_AFFINITY_MASK";

    private final Call call;
    private final SshLine line;

    public Ssh(Call call) {
        this.call = call;
        this.line = SshLine.parse(call.caller().arguments());
    }

    public int run() {
        try {
            Optional<Node> node = line.host().flatMap(this::node);
            if (node.isPresent()) {
                return openSession(node.get());
            }
            refuseIndirectRoutes();
            call.relay().passToReal();
            return 0;
        } catch (Problem problem) {
            call.error(problem.getMessage());
            return FAILED;
        }
    }

    private Optional<Node> node(String host) {
        Site site = call.engine().site();
        return site.nodes().stream()
                .filter(node -> site.simulated() && node.name().equalsIgnoreCase(host))
                .findFirst();
    }

    /** An option that berth does not know may take a value, and then the destination could be any later word. */
    private void refuseIndirectRoutes() {
        line.jumpHosts().flatMap(host -> node(host).stream()).findFirst().ifPresent(node -> {
            throw new Problem(
                    node.name() + " is a simulated node on this machine, so there is no need to jump through it");
        });
        if (line.command().stream().anyMatch(word -> node(SshLine.hostOf(word)).isPresent())) {
            requireKnownOptions();
        }
    }

    private int openSession(Node node) {
        JobSession session = JobSession.resume(call).orElseGet(() -> begin(node));
        return session.releasingOnHangUp(() -> {
            Job job = session.awaitStep();
            session.stepIn(job).ifPresent(step -> call.relay().attach(attachment(job, step), _ -> {}));
            Outcome outcome = session.awaitOutcome()
                    .filter(end -> end.cause() == Outcome.Cause.EXITED || end.cause() == Outcome.Cause.NOT_LAUNCHED)
                    .orElseThrow(() -> closed(node));
            if (outcome.failure() != null) {
                throw new Problem(Text.printable(outcome.failure()));
            }
            return outcome.signal() == 0 ? outcome.exitCode() : FAILED;
        });
    }

    private JobSession begin(Node node) {
        checkOptions(node);
        Job job = jobToJoin(node);
        StepRequest step = StepRequest.of(call.relay().key(), COMMAND)
                .with()
                .claim(StepRequest.Claim.LAUNCHER)
                .resources(Resources.UNSAID
                        .withNodes(new Resources.NodeCount(1, 1))
                        .withTasks(1))
                .required(List.of(node.name()))
                .overlaps(true)
                .build();
        if (!call.engine().steps().start(call.actor(), job.id(), step, program(job, node))) {
            throw closed(node);
        }
        return JobSession.begin(call, job.id(), JobSession.Stage.GRANTED);
    }

    private void checkOptions(Node node) {
        requireKnownOptions();
        for (SshLine.Flag flag : line.options()) {
            String advice = REFUSED.get(flag.letter());
            if (advice != null) {
                throw new Problem("-%c does not work with the simulated node %s; %s"
                        .formatted(flag.letter(), node.name(), advice));
            }
        }
        if (line.has('q')) {
            return;
        }
        FORWARDING
                .chars()
                .filter(letter -> line.has((char) letter))
                .forEach(letter -> call.warn(
                        "-%c has no effect here: the ports of %s are this machine's".formatted(letter, node.name())));
        line.user()
                .filter(name -> !name.equals(call.user().name()))
                .ifPresent(name -> call.warn("%s is simulated, so you stay %s there and do not become %s"
                        .formatted(node.name(), call.user().name(), Text.printable(name))));
        if (line.has('t') && !call.caller().terminals().input()) {
            call.warn("-t has no effect, because the input is not a terminal");
        }
    }

    private void requireKnownOptions() {
        line.options().stream().filter(flag -> !flag.isKnown()).findFirst().ifPresent(flag -> {
            throw new Problem("unknown option -" + Text.printable(String.valueOf(flag.letter()))
                    + "; leave it out for a simulated node");
        });
    }

    /** The job that the caller is in, if that has the node; or else the user's newest there. */
    private Job jobToJoin(Node node) {
        Optional<JobId> own = call.caller().variable("SLURM_JOB_ID").flatMap(JobId::parse);
        return call.engine().holding().jobs().stream()
                .filter(job -> job.state() == JobState.RUNNING
                        && !Backdrop.includes(job)
                        && job.allocation().orElseThrow().shareOn(node.name()).isPresent())
                .max(Comparator.comparing((Job job) -> own.equals(Optional.of(job.id())))
                        .thenComparing(job -> requireNonNull(job.run()).started())
                        .thenComparing(Job::id))
                .orElseThrow(() -> new Problem(
                        "Access denied: you have no active jobs on the simulated node %s\nto get one there: salloc --nodelist=%1$s%s"
                                .formatted(node.name(), partitionOption(node))));
    }

    private String partitionOption(Node node) {
        Site site = call.engine().site();
        return Stream.concat(Stream.of(site.defaultPartition()), site.partitions().stream())
                .filter(partition -> partition.nodes().contains(node.name()))
                .findFirst()
                .filter(partition -> !partition.isDefault())
                .map(partition -> " --partition=" + partition.name())
                .orElse("");
    }

    private Program program(Job job, Node node) {
        Caller caller = call.caller();
        var environment = new LinkedHashMap<>(caller.environment());
        // MPICH's mpirun then carries no variables itself, and counts on srun's way of starting it.
        boolean keepsAll = caller.variable("HYDRA_ENV").equals(Optional.of("none"))
                && line.command().stream().anyMatch(word -> word.contains("hydra_pmi_proxy"));
        environment
                .keySet()
                .removeIf(name -> !keepsAll && !INHERITED.matcher(name).matches());
        var arguments = new ArrayList<String>();
        if (needsNoIntelMask(job, node)) {
            arguments.addAll(List.of("/usr/bin/env", "-u", INTEL_MASK));
        }
        arguments.add(caller.variable("SHELL").orElse("/bin/sh"));
        if (!line.command().isEmpty()) {
            arguments.addAll(List.of("-c", String.join(" ", line.command())));
        }
        String home = caller.variable("HOME")
                .filter(folder ->
                        folder.startsWith("/") && call.relay().inspect(folder).kind() == Host.Status.Kind.FOLDER)
                .orElse("/");
        Launch launch = Launch.PLAIN.withTerminal(hasTerminal()).withEndsOnFirstInterrupt(true);
        return new Program(null, arguments, environment, home, caller.umask(), caller.limits()).launchedBy(launch);
    }

    /**
     * Intel MPI is told to use ssh precisely to be rid of this mask. It can go unless it keeps the session from others'
     * GPUs, simulated or real.
     */
    private static boolean needsNoIntelMask(Job job, Node node) {
        return job.allocation()
                        .orElseThrow()
                        .shareOn(node.name())
                        .orElseThrow()
                        .devices()
                        .containsAll(node.devices())
                && !Backend.installed(Machine.THIS.root()).contains(Device.Maker.INTEL);
    }

    private Attachment attachment(Job job, Step step) {
        String input = line.has('n')
                ? StepStreams.NOTHING
                : call.caller().terminals().input() ? Attachment.COPIED_INPUT : Attachment.OWN_INPUT;
        var streams = hasTerminal()
                ? new Attachment.Streams("", Attachment.TERMINAL, StepStreams.NOTHING, StepStreams.NOTHING)
                : new Attachment.Streams("", input, Attachment.OWN_OUTPUT, Attachment.OWN_ERROR);
        return new Attachment(
                call.engine().steps().socketOf(job, step), Attachment.Buffering.BYTES, false, List.of(streams));
    }

    private boolean hasTerminal() {
        return call.caller().terminals().input()
                && !line.has('T')
                && !line.has('n')
                && (line.has('t') || line.command().isEmpty());
    }

    private static Problem closed(Node node) {
        return new Problem("Connection to " + node.name() + " closed, because the session or its job was stopped");
    }
}
