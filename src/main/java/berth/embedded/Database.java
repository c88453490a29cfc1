package berth.embedded;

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
import org.sqlite.SQLiteJDBCLoader;

/** One connection to SQLite, for one thread at a time. Statements are prepared once. */
final class Database implements AutoCloseable {
    /** Something may not have been recorded. If that is a job, the service must stop. */
    static final class Failure extends Problem {
        Failure(Path file, Schema schema, Exception cause) {
            super("cannot use the " + schema.title() + " " + Text.printable(file.toString()) + ": " + cause.getMessage()
                    + "\nif its disk is full, free some space; if it is damaged, move it away to start with "
                    + schema.whenNew());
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
        this.file = file;
        this.schema = schema;
        var config = new SQLiteConfig();
        config.setSynchronous(schema.synchronous());
        config.setGetGeneratedKeys(false);
        try {
            connection = config.createConnection("jdbc:sqlite:" + file.toUri());
        } catch (SQLException failure) {
            throw new Failure(file, schema, failure);
        }
    }

    /** Uses the release's own copy. Otherwise the driver would unpack one at every start. */
    static void loadLibrary(Path folder) {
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
            throw new Failure(file, schema, failure);
        }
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
