package berth.embedded.store;

import berth.model.Problem;
import berth.model.Text;
import java.nio.file.Path;
import java.util.List;
import org.sqlite.SQLiteConfig.SynchronousMode;

/**
 * One of the service's databases.
 *
 * @param ifDamaged what its user is told to do
 * @param migrations its version is the number of these that it has had. Add to the list; never edit an entry.
 */
record Schema(String title, String ifDamaged, SynchronousMode synchronous, List<List<String>> migrations) {
    static final Schema JOBS = new Schema(
            "job database",
            "it is damaged, and has been left as it is; to save what can be read, run `berth service recover`",
            SynchronousMode.FULL,
            List.of(
                    List.of(
                            "CREATE TABLE job (id INTEGER PRIMARY KEY, key TEXT UNIQUE, array INTEGER, ended_ms INTEGER, facts BLOB NOT NULL)",
                            "CREATE INDEX job_by_array ON job (array) WHERE array IS NOT NULL",
                            "CREATE TABLE earlier_run (job INTEGER, restarts INTEGER, ended_ms INTEGER, facts BLOB NOT NULL, PRIMARY KEY (job, restarts))",
                            "CREATE TABLE single (name TEXT PRIMARY KEY, facts BLOB NOT NULL) WITHOUT ROWID",
                            "CREATE INDEX job_by_end ON job (ended_ms)",
                            "CREATE TABLE step (job INTEGER, number INTEGER, facts BLOB NOT NULL, PRIMARY KEY (job, number)) WITHOUT ROWID",
                            "CREATE TABLE program (job INTEGER, key TEXT, facts BLOB NOT NULL, PRIMARY KEY (job, key))"),
                    Summaries.MIGRATION,
                    Recipes.TABLES,
                    Search.INDEX));

    /** A power cut may undo its last commits, which is not worth a wait for the disk at each. */
    static final Schema USAGE = new Schema(
            "usage database",
            "it is damaged; move it away to start with no record of what earlier jobs used",
            SynchronousMode.NORMAL,
            List.of(
                    List.of(
                            "CREATE TABLE totals (job INTEGER, started_ms INTEGER, facts BLOB NOT NULL, PRIMARY KEY (job, started_ms))",
                            "CREATE TABLE series (job INTEGER, started_ms INTEGER, saved_ms INTEGER, points BLOB NOT NULL, PRIMARY KEY (job, started_ms))"),
                    List.of(
                            "CREATE TABLE day_sums (zone TEXT, midnight_ms INTEGER, facts BLOB NOT NULL, PRIMARY KEY (zone, midnight_ms))")));

    /** Throws a {@link Problem} if it is too new. */
    int versionOf(Database database, Path file) {
        int version = database.version();
        if (version > migrations.size()) {
            throw new Problem("the " + title + " " + Text.printable(file.toString()) + " was written by a newer berth"
                    + " and has been left as it is; use that version again");
        }
        return version;
    }

    void migrate(Database database, Path file) {
        int found = versionOf(database, file);
        database.query("PRAGMA journal_mode = WAL", row -> row.getString(1));
        for (int version = found; version < migrations.size(); version++) {
            database.update("BEGIN");
            migrations.get(version).forEach(database::update);
            database.update("PRAGMA user_version = " + (version + 1));
            database.update("COMMIT");
        }
        if (found < migrations.size()) {
            database.checkpoint();
        }
    }
}
