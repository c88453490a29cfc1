package berth.embedded.store;

import berth.engine.Recipe;
import berth.json.Json;
import berth.model.JobId;
import berth.model.Text;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.Optional;

/** Each batch job's {@link Recipe}, for as long as the job is in the history. Jobs with the same script share one copy. */
public final class Recipes {
    /** They are kept for years, and no user may fill the disk with them. */
    private static final int LARGEST_BYTES = 64 << 10;

    static final List<String> TABLES = List.of(
            "CREATE TABLE script (id INTEGER PRIMARY KEY, digest BLOB NOT NULL UNIQUE, text BLOB NOT NULL)",
            "CREATE TABLE recipe (job INTEGER PRIMARY KEY, script INTEGER NOT NULL, facts BLOB NOT NULL)",
            "CREATE INDEX recipe_by_script ON recipe (script)",
            """
            CREATE TRIGGER last_use_of_script AFTER DELETE ON recipe
            WHEN NOT EXISTS (SELECT 1 FROM recipe WHERE script = old.script)
            BEGIN DELETE FROM script WHERE id = old.script; END""");

    /** Ready to be written, so that the engine's thread has no work but that. */
    @SuppressWarnings("ArrayRecordComponent") // they are never compared
    public record Packed(byte[] digest, byte[] script, byte[] facts) {
        /** Empty for one that is too large to keep. */
        public static Optional<Packed> of(Recipe recipe) {
            byte[] script = Text.encode(recipe.script());
            byte[] facts = Json.write(recipe.withScript(""));
            try {
                return script.length + facts.length > LARGEST_BYTES
                        ? Optional.empty()
                        : Optional.of(
                                new Packed(MessageDigest.getInstance("SHA-256").digest(script), script, facts));
            } catch (NoSuchAlgorithmException impossible) {
                throw new IllegalStateException("every JVM has SHA-256", impossible);
            }
        }
    }

    private final Database database;

    Recipes(Database database) {
        this.database = database;
    }

    /** Within the store's transaction. {@code family} is the job's id, or its array's. */
    void save(JobId family, Packed recipe) {
        database.update("INSERT OR IGNORE INTO script (digest, text) VALUES (?, ?)", recipe.digest, recipe.script);
        database.update(
                "INSERT OR REPLACE INTO recipe SELECT ?, id, ? FROM script WHERE digest = ?",
                family.number(),
                recipe.facts,
                recipe.digest);
    }

    Optional<Recipe> find(JobId family) {
        return database
                .query(
                        "SELECT facts, text FROM recipe JOIN script ON script.id = recipe.script WHERE job = ?",
                        row -> database.decode(row.getBytes(1), Recipe.class).withScript(Text.decode(row.getBytes(2))),
                        family.number())
                .stream()
                .findFirst();
    }
}
