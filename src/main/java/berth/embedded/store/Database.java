package berth.embedded.store;

import berth.json.Json;
import berth.model.Problem;
import berth.model.Text;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteJDBCLoader;

/** One connection to SQLite, for one thread at a time. Statements are prepared once. */
public final class Database implements AutoCloseable {
    /** Something may not have been recorded. If that is a job, the service must stop. */
    public static final class Failure extends Problem {
        Failure(Path file, Schema schema, SQLException cause) {
            this(file, schema, String.valueOf(cause.getMessage()), advice(cause, schema));
        }

        Failure(Path file, Schema schema, String damage) {
            this(file, schema, damage, schema.ifDamaged());
        }

        private Failure(Path file, Schema schema, String cause, String advice) {
            super("cannot use the " + schema.title() + " " + Text.printable(file.toString()) + ": "
                    + Text.printable(cause) + "\n" + advice);
        }

        private static String advice(SQLException cause, Schema schema) {
            return switch (SQLiteErrorCode.getErrorCode(cause.getErrorCode())) {
                case SQLITE_FULL, SQLITE_IOERR ->
                    "if its disk or your quota is full, free some space; else check the disk";
                case SQLITE_READONLY, SQLITE_CANTOPEN, SQLITE_PERM -> "make it and its folder writable, and try again";
                case SQLITE_BUSY, SQLITE_LOCKED -> "close the program that has locked it, and try again";
                default -> schema.ifDamaged();
            };
        }
    }

    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private final Path file;
    private final Schema schema;
    private final Connection connection;
    private final Map<String, PreparedStatement> statements = new HashMap<>();

    Database(Path file, Schema schema) {
        this(file, schema, new SQLiteConfig());
    }

    /** Unlike any other connection, it leaves the log as it is when it closes. */
    static Database readOnly(Path file, Schema schema) {
        var config = new SQLiteConfig();
        config.setReadOnly(true);
        return new Database(file, schema, config);
    }

    private Database(Path file, Schema schema, SQLiteConfig config) {
        this.file = file;
        this.schema = schema;
        config.setSynchronous(schema.synchronous());
        config.setGetGeneratedKeys(false);
        try {
            connection = config.createConnection("jdbc:sqlite:" + file.toUri());
        } catch (SQLException failure) {
            throw new Failure(file, schema, failure);
        }
    }

    /** Uses the release's own copy. Otherwise the driver would unpack one at every start. */
    public static void loadLibrary(Path folder) {
        System.setProperty("org.sqlite.lib.path", folder.toString());
        try {
            SQLiteJDBCLoader.initialize();
        } catch (Exception failure) {
            throw new Problem("cannot load SQLite from " + folder + ": " + failure.getMessage());
        }
    }

    void update(String sql, @Nullable Object... values) {
        try {
            prepare(sql, values).executeUpdate();
        } catch (SQLException failure) {
            statements.remove(sql);
            throw new Failure(file, schema, failure);
        }
    }

    <T> List<T> query(String sql, RowReader<T> reader, @Nullable Object... values) {
        try (ResultSet rows = prepare(sql, values).executeQuery()) {
            var results = new ArrayList<T>();
            while (rows.next()) {
                results.add(reader.read(rows));
            }
            return results;
        } catch (SQLException failure) {
            // The driver has closed it.
            statements.remove(sql);
            throw new Failure(file, schema, failure);
        }
    }

    /** SQLite has no checksums, so damage inside a row shows only here. Any thread may call it. */
    <T> T decode(byte[] facts, Class<T> type) {
        try {
            return Json.read(facts, type);
        } catch (RuntimeException garbled) {
            throw new Failure(file, schema, "a row cannot be read");
        }
    }

    /** Reads every page, and throws if one is damaged. */
    void verify() {
        if (!query("PRAGMA quick_check(1)", row -> row.getString(1)).equals(List.of("ok"))) {
            throw new Failure(file, schema, "some of its pages cannot be read");
        }
    }

    int version() {
        return query("PRAGMA user_version", row -> row.getInt(1)).getFirst();
    }

    /** Copies the log into the database, as far as its readers allow, and waits for none of them. */
    void checkpoint() {
        query("PRAGMA wal_checkpoint(PASSIVE)", row -> row.getInt(1));
        // A write that changes nothing makes the log begin again. Truncating it would give up its reserved room.
        update("PRAGMA user_version = " + version());
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException failure) {
            throw new Failure(file, schema, failure);
        }
    }

    private PreparedStatement prepare(String sql, @Nullable Object... values) throws SQLException {
        PreparedStatement statement = statements.get(sql);
        if (statement == null) {
            statement = connection.prepareStatement(sql);
            statements.put(sql, statement);
        }
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
        return statement;
    }
}
