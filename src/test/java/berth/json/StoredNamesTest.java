package berth.json;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/**
 * Stored records are read by the names of their fields, kinds and constants, and a name that is not known is passed
 * over. So a rename would lose what users have stored, in silence.
 */
class StoredNamesTest {
    private static final Path LIST = Path.of("src/test/resources/stored-names.txt");

    private static final List<String> STORED = List.of(
            "model.Job",
            "model.Program",
            "model.Upkeep",
            "model.Ledger",
            "engine.Recipe",
            "usage.Recording",
            "embedded.Staging$Staged",
            "embedded.launch.Claim",
            "embedded.store.Backup$Mark",
            "embedded.store.Pruner$Horizon",
            "embedded.store.Store$Numbering",
            "cluster.history.RecipeFiles$Kept",
            "cluster.sampling.Asked",
            "cluster.sampling.Moment",
            "confine.UndoLog$Stored",
            "cluster.sampling.SampleFile$Totals");

    private final Set<String> names = new TreeSet<>();
    private final Set<Class<?>> seen = new HashSet<>();

    @Test
    void noNameIsLostAndEachNewOneIsListed() throws IOException, ClassNotFoundException {
        for (String name : STORED) {
            visit(Class.forName("berth." + name));
        }
        assertThat(names)
                .as("what is stored; rename a field, a kind or a constant only with a migration")
                .containsAll(Files.readAllLines(LIST));
        if (System.getenv("REGENERATE") != null) {
            Files.write(LIST, names);
        }
        assertThat(Files.readAllLines(LIST))
                .as("%s; REGENERATE=1 adds the new names", LIST)
                .containsAll(names);
    }

    private void visit(Type type) {
        if (type instanceof ParameterizedType container) {
            List.of(container.getActualTypeArguments()).forEach(this::visit);
        } else if (type instanceof Class<?> plain && seen.add(plain)) {
            String name = plain.getName().replaceFirst(".*[.]", "");
            if (plain.isEnum()) {
                List.of(plain.getEnumConstants()).forEach(constant -> names.add(name + " " + constant));
            } else if (plain.isRecord()) {
                visitRecord(name, Shape.of(plain));
            } else if (plain.isSealed() && plain.getPackageName().startsWith("berth")) {
                List.of(plain.getPermittedSubclasses()).forEach(this::visit);
            }
        }
    }

    private void visitRecord(String name, Shape shape) {
        if (shape.kind() != null) {
            names.add(name);
        }
        for (Shape.Part part : shape.parts()) {
            names.add(name + " " + part.name().getValue());
            visit(part.type());
        }
    }
}
