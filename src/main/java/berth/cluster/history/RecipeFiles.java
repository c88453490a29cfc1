package berth.cluster.history;

import berth.engine.Host;
import berth.engine.Order;
import berth.engine.Recipe;
import berth.json.Json;
import berth.model.Caller;
import berth.model.JobId;
import berth.model.Problem;
import berth.model.Text;
import berth.slurm.option.BatchScript;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import tools.jackson.core.JacksonException;

/** The recipes of the jobs that berth has sent, in the user's own files on the cluster. Slurm itself keeps too little. */
public record RecipeFiles(Host host, Caller caller) {
    private static final int VERSION = 1;
    private static final int DAYS_KEPT = 365;
    private static final int SUBMITS_BETWEEN_PRUNINGS = 100;
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    /** Escapes can make a script six times as long. */
    private static final int LARGEST_BYTES = 8 * BatchScript.LARGEST_BYTES;

    /** Ids come round again, and clusters share home folders, so it takes {@code queued} to tell whose it is. */
    record Kept(int version, Instant queued, Recipe recipe) {}

    /** The job is queued already, so a failure is only worth a warning. */
    public void keep(JobId job, Order order, Consumer<String> warnings) {
        Optional<Recipe> recipe = Optional.ofNullable(order.recipe())
                .or(() -> order.asScript(host).map(Recipe::of));
        if (folder().isEmpty() || recipe.isEmpty()) {
            return;
        }
        try {
            host.write(fileOf(job).orElseThrow(), Json.write(new Kept(VERSION, Instant.now(), recipe.get())));
            if (ThreadLocalRandom.current().nextInt(SUBMITS_BETWEEN_PRUNINGS) == 0) {
                prune();
            }
        } catch (IOException | Problem failure) {
            warnings.accept("cannot keep the job's script in " + Text.shownWord(folder().orElseThrow())
                    + ", to run it again from: " + failure.getMessage());
        }
    }

    Optional<Kept> find(JobId job) {
        try {
            return fileOf(job)
                    .flatMap(file -> host.readAll(List.of(file), LARGEST_BYTES).values().stream()
                            .findFirst())
                    .map(json -> Json.read(json, Kept.class))
                    .filter(kept -> kept.version == VERSION);
        } catch (JacksonException | IllegalArgumentException | ClassCastException damaged) {
            return Optional.empty();
        }
    }

    private void prune() {
        List<String> find = List.of(
                "find",
                folder().orElseThrow(),
                "-maxdepth",
                "1",
                "-name",
                "*.json",
                "-mtime",
                "+" + DAYS_KEPT,
                "-delete");
        var _ = host.run(new Host.Command(find, caller.environment(), "/", PATIENCE));
    }

    private Optional<String> fileOf(JobId job) {
        return folder().map(folder -> folder + "/" + job + ".json");
    }

    private Optional<String> folder() {
        return caller.stateFolder().map(own -> own + "/recipes");
    }
}
