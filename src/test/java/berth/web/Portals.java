package berth.web;

import berth.Lab;
import berth.cli.Console;
import berth.cli.Context;
import berth.engine.LocalHost;
import berth.model.Caller;
import berth.model.Text;
import berth.os.Machine;
import java.util.List;
import java.util.Optional;

/** For a test that needs the portal's table of routes, which a {@link RunningPortal} does not show. */
public final class Portals {
    private Portals() {}

    public static Portal inThisJvm(Lab lab) {
        var caller = new Caller(
                List.of(),
                Machine.variables(Text.words(lab.out("env -0"), '\0')),
                lab.folder().toString(),
                022,
                0,
                new Caller.Terminals(false, false, false),
                List.of());
        var context = new Context(caller, new Console(System.out, System.err), Lab.RELEASE);
        return new Portal(
                context.venue(Optional.empty(), new LocalHost()), context.caller(), "box", 0, System.err::println);
    }
}
