package berth.cli.device;

import berth.cli.Root;
import berth.device.Metric;
import berth.model.Spelling;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

@Command(
        name = "device",
        description = "Show the accelerators, who is on them, and their health.",
        customSynopsis = {
            "berth device [list] [-l] [--all] [--json] [DEVICE...]",
            "       berth device COMMAND [ARGUMENT...]"
        },
        usageHelpWidth = 100,
        subcommands = DumpCommand.class)
@SuppressWarnings("NullAway.Init")
public final class DeviceCommand implements Runnable {
    static final class ListOptions {
        @Mixin
        Selection selection = new Selection();

        @Option(
                names = {"-l", "--long"},
                description = "Show all properties, features, readings and tiles.")
        boolean everything;
    }

    @ParentCommand
    Root root;

    @Spec
    CommandSpec spec;

    /** With no command, these are list's. */
    @Mixin
    ListOptions implied;

    @Override
    public void run() {
        try {
            list(implied, query(implied.selection));
        } catch (DeviceNames.Unknown unknown) {
            throw Spelling.nearest(unknown.name, spec.subcommands().keySet())
                    .<RuntimeException>map(command ->
                            misuse("unknown command '%s'; did you mean %s?".formatted(unknown.name, command)))
                    .orElse(unknown);
        }
    }

    @Command(name = "list", description = "Show each device's model, readings, state and job. This is the default.")
    void list(@Mixin ListOptions options) {
        list(options, queryOfCommand(options.selection));
    }

    @Command(name = "ps", description = "Show the processes on each device, with their memory, engines and job.")
    void ps(@Mixin Selection selection) {
        queryOfCommand(selection).show(selection, Set.of(), ProcessView::new);
    }

    @Command(name = "topology", description = "Show how the devices are linked, and their NUMA nodes and CPUs.")
    void topology(@Mixin Selection selection) {
        queryOfCommand(selection).show(selection, Set.of(), TopologyView::new);
    }

    @Command(
            name = "health",
            description = "Check ECC, throttling, temperature and PCIe width.",
            footer = "%nExits with 1 if a check fails, and with 3 if there is no device.")
    int health(
            @Mixin Selection selection,
            @Option(names = "--strict", description = "Exit with 1 on a warning too.") boolean strict) {
        return queryOfCommand(selection)
                .show(selection, Set.of(), HealthView::new)
                .exitCode(strict);
    }

    @Command(name = "drain", description = "Give these devices to no new job, until they are resumed.")
    void drain(
            @Parameters(paramLabel = "DEVICE", arity = "1..*", description = Selection.NAMING) List<String> names,
            @Option(names = "--reason", paramLabel = "TEXT", description = "Shown wherever the device is.") @Nullable
                    String reason) {
        root.context().console().print(draining().drain(names, reason));
    }

    @Command(name = "resume", description = "Let jobs have drained devices again.")
    void resume(@Parameters(paramLabel = "DEVICE", arity = "1..*", description = Selection.NAMING) List<String> names) {
        root.context().console().print(draining().resume(names));
    }

    DeviceQuery queryOfCommand(Selection selection) {
        refuseArgumentsBeforeTheCommand();
        return query(selection);
    }

    private DeviceQuery query(Selection selection) {
        return new DeviceQuery(root.engine(), root.context(), selection.all ? Optional.empty() : root.enclosingJob());
    }

    private Draining draining() {
        refuseArgumentsBeforeTheCommand();
        return new Draining(root.engine(), root.context().caller().timeZone());
    }

    private static void list(ListOptions options, DeviceQuery query) {
        Set<Metric> metrics = options.everything || options.selection.json
                ? EnumSet.allOf(Metric.class)
                : Set.of(Metric.CACHE_ERRORS_UNCORRECTED);
        query.show(
                options.selection,
                metrics,
                chosen -> options.everything ? new LongView(chosen, query.zone()) : new ListView(chosen, query.zone()));
    }

    private void refuseArgumentsBeforeTheCommand() {
        Selection early = implied.selection;
        if (implied.everything || early.all || early.json || !early.names.isEmpty()) {
            throw misuse("options and devices go after the command, as in: berth device ps --json 0");
        }
    }

    private ParameterException misuse(String message) {
        return new ParameterException(spec.commandLine(), message);
    }
}
