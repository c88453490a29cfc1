package berth.cli;

import berth.engine.Venue;
import berth.model.Problem;
import berth.model.Text;
import berth.os.Libc;
import berth.os.Machine;
import berth.service.Target;
import berth.web.Portal;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jline.utils.Signals;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "portal",
        description = "Open the target in a browser: nodes, jobs, logs and plots.",
        footer = "%nIt runs as you, on this machine's loopback only, until Ctrl-C. Jobs go on without it.")
final class PortalCommand implements Runnable {
    private static final int HIGHEST_PORT = 65_535;

    @ParentCommand
    @SuppressWarnings("NullAway.Init")
    Root root;

    @Option(names = "--port", paramLabel = "N", description = "Listen on this port. The default is any free one.")
    int port;

    @Override
    public void run() {
        if (port < 0 || port > HIGHEST_PORT) {
            throw new Problem("--port cannot be " + port + "; give a number up to " + HIGHEST_PORT);
        }
        Console console = root.context().console();
        Venue venue = root.venue();
        venue.notes().forEach(console::say);
        // So that a target that is wrong is told of here, and not on a page.
        var _ = venue.engine().ownSite();
        String target = Target.named(root.on(), root.context().caller());
        var stopped = new CompletableFuture<Boolean>();
        try (var portal = new Portal(venue, root.context().caller(), target, port, console::error)) {
            List.of("INT", "TERM", "HUP").forEach(signal -> Signals.register(signal, () -> stopped.complete(true)));
            int listening = portal.server().port();
            console.say("open this address, and keep it to yourself: it lets anyone on this machine act as you");
            console.print(portal.server().access().address(listening) + "\n");
            console.say("from another computer, first run this there:\n  " + tunnel(listening)
                    + "\nCtrl-C stops the portal; jobs go on");
            stopped.join();
        }
    }

    /** Within ssh, the address that the user came by is the one that is sure to lead to this login node again. */
    private String tunnel(int listening) {
        List<String> connection =
                Text.words(root.context().caller().variable("SSH_CONNECTION").orElse(""), ' ');
        boolean known = connection.size() == 4;
        return "ssh -N -o ExitOnForwardFailure=yes -L %1$d:127.0.0.1:%1$d %2$s%3$s"
                .formatted(
                        listening,
                        known && !connection.get(3).equals("22") ? "-p " + Text.shownWord(connection.get(3)) + " " : "",
                        Text.shownWord(Libc.currentUser().name() + "@"
                                + (known ? connection.get(2) : Machine.THIS.hostName())));
    }
}
