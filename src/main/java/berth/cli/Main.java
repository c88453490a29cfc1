package berth.cli;

import berth.cli.check.CheckCommand;
import berth.cli.modules.ModulesCommand;
import berth.cli.pin.PinCommand;
import berth.cli.run.RunCommand;
import berth.cli.tools.Tools;
import berth.engine.LocalHost;
import berth.model.Caller;
import berth.os.Frame;
import berth.os.Release;
import berth.service.Callers;
import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The entry to berth's own commands. The relay starts it, and names a file that describes the caller. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) throws IOException {
        Caller caller;
        try (InputStream in = new BufferedInputStream(new FileInputStream(arguments[0]))) {
            caller = Callers.read(() -> Frame.read(in));
        }
        Runtime.getRuntime().halt(run(new Context(caller, Console.standard(), Release.current())));
    }

    /** {@code run} and {@code check} take sbatch's options, so they are parsed as sbatch is, and not by picocli. */
    static int run(Context context) {
        var words = new ArrayList<>(context.caller().arguments());
        int command = words.isEmpty()
                ? 0
                : words.getFirst().equals("--on") ? 2 : words.getFirst().startsWith("--on=") ? 1 : 0;
        String name = command < words.size() ? words.remove(command) : "";
        // A node's ranks all start at once, and leave no core to spare.
        if (!name.equals("pin")) {
            Warming.begin();
        }
        return switch (name) {
            case "run" -> new RunCommand(context).run(words);
            case "pin" -> new PinCommand(context).run(words);
            case "check" -> new CheckCommand(context).run(words);
            case "modules", "module-query" -> new ModulesCommand(context).run(words);
            default -> runOther(context, name, words);
        };
    }

    private static int runOther(Context context, String name, List<String> words) {
        if (PassThrough.has(name, context.release())) {
            return new PassThrough(context, name, words).run();
        }
        if (Tools.has(name)) {
            return Tools.run(
                    name,
                    words,
                    context,
                    () -> context.venue(Optional.empty(), new LocalHost()).engine());
        }
        return BerthCommand.execute(context, name);
    }
}
