package berth.cli;

import berth.model.Caller;
import berth.os.Frame;
import berth.os.Release;
import berth.service.Callers;
import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;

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

    /** {@code run} takes sbatch's options, so it is parsed as sbatch is, and not by picocli. */
    static int run(Context context) {
        var words = new ArrayList<>(context.caller().arguments());
        int command = words.isEmpty()
                ? 0
                : words.getFirst().equals("--on") ? 2 : words.getFirst().startsWith("--on=") ? 1 : 0;
        if (command < words.size() && words.get(command).equals("run")) {
            words.remove(command);
            return new RunCommand(context).run(words);
        }
        return BerthCommand.execute(context);
    }
}
