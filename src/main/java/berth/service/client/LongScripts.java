package berth.service.client;

import berth.engine.Host;
import berth.engine.Order;
import berth.engine.Recipe;
import berth.model.Caller;
import berth.model.PathNames;
import berth.model.Problem;
import berth.model.Text;
import berth.slurm.option.BatchScript;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The service keeps only small recipes, and a sweep's script holds all its commands. So a long one is kept in the
 * user's own files, and the service's recipe says where.
 */
record LongScripts(Host host) {
    /** Half of what the service keeps. The rest is for the options, which may list thousands of tasks. */
    private static final int LONGEST_SENT_BYTES = 32 << 10;

    private static final String POINTER = "# berth keeps this script in ";
    private static final int DAYS_KEPT = 365;
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    Order lightened(Order order, Consumer<String> warnings) {
        Recipe recipe = order.recipe();
        Optional<String> folder = order.caller().stateFolder().map(own -> own + "/scripts");
        if (recipe == null || folder.isEmpty() || Text.encode(recipe.script()).length <= LONGEST_SENT_BYTES) {
            return order;
        }
        String file = folder.get() + "/" + nameFor(recipe.script());
        try {
            host.write(file, Text.encode(recipe.script()));
            prune(folder.get(), order.caller());
            return order.withRecipe(recipe.withScript(POINTER + file));
        } catch (IOException failure) {
            warnings.accept("cannot keep the job's script in " + Text.shownWord(folder.get())
                    + ", to run it again from: " + failure.getMessage());
            return order;
        }
    }

    Recipe whole(Recipe recipe) {
        if (!recipe.script().startsWith(POINTER)) {
            return recipe;
        }
        String file = recipe.script().substring(POINTER.length());
        String script =
                Text.decode(host.piece(file, 0, BatchScript.LARGEST_BYTES).bytes());
        if (!nameFor(script).equals(PathNames.nameOf(file))) {
            throw new Problem("the job's script was kept in " + Text.shownWord(file)
                    + ", which is gone, changed or not yours to read");
        }
        return recipe.withScript(script);
    }

    private static String nameFor(String script) {
        return Long.toHexString(Text.hash(script)) + ".sh";
    }

    private void prune(String folder, Caller caller) {
        List<String> find =
                List.of("find", folder, "-maxdepth", "1", "-name", "*.sh", "-mtime", "+" + DAYS_KEPT, "-delete");
        var _ = host.run(new Host.Command(find, caller.environment(), "/", PATIENCE));
    }
}
