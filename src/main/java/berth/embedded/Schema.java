package berth.embedded;

import berth.model.Problem;
import berth.model.Text;
import java.nio.file.Path;
import java.util.List;

/** The database's migrations. Its version is the number that it has had. Add to the list; never edit an entry. */
final class Schema {
    private static final List<List<String>> MIGRATIONS = List.of(List.of(
            "CREATE TABLE job (id INTEGER PRIMARY KEY, key TEXT UNIQUE, array INTEGER, ended_ms INTEGER, facts BLOB NOT NULL)",
            "CREATE INDEX job_by_array ON job (array) WHERE array IS NOT NULL",
            "CREATE TABLE earlier_run (job INTEGER, restarts INTEGER, ended_ms INTEGER, facts BLOB NOT NULL, PRIMARY KEY (job, restarts))",
            "CREATE TABLE single (name TEXT PRIMARY KEY, facts BLOB NOT NULL) WITHOUT ROWID",
            "CREATE INDEX job_by_end ON job (ended_ms)",
            "CREATE TABLE step (job INTEGER, number INTEGER, facts BLOB NOT NULL, PRIMARY KEY (job, number)) WITHOUT ROWID",
            "CREATE TABLE program (job INTEGER, key TEXT, facts BLOB NOT NULL, PRIMARY KEY (job, key))"));

    private Schema() {}

    static void migrate(Database database, Path file) {
        int version =
                database.query("PRAGMA user_version", row -> row.getInt(1)).getFirst();
        if (version > MIGRATIONS.size()) {
            throw new Problem("the job database " + Text.printable(file.toString()) + " was written by a newer berth"
                    + " and has been left as it is; use that version, or set BERTH_HOME to another folder");
        }
        database.query("PRAGMA journal_mode = WAL", row -> row.getString(1));
        for (; version < MIGRATIONS.size(); version++) {
            database.update("BEGIN");
            MIGRATIONS.get(version).forEach(database::update);
            database.update("PRAGMA user_version = " + (version + 1));
            database.update("COMMIT");
        }
    }
}
