package berth;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import berth.model.Problem;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String PAGE = read(Path.of("docs/architecture.md"));

    /** The rows of the page's table of packages, each with the package's name as its group. */
    private static final List<MatchResult> ROWS =
            Pattern.compile("(?m)^\\| `([a-z]+)` \\|.*").matcher(PAGE).results().toList();

    private static final List<String> LAYERS =
            ROWS.stream().map(row -> row.group(1)).toList();
    private static final String CLASS = "[A-Z][a-z]\\w*";

    private static final JavaClasses CODE = new ClassFileImporter()
            .importUrl(Problem.class.getProtectionDomain().getCodeSource().getLocation());

    @Test
    void aPackageUsesOnlyThoseAboveIt() {
        classes().should().resideInAnyPackage(packages(LAYERS)).check(CODE);
        for (int i = 0; i < LAYERS.size() - 1; i++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(packages(LAYERS.subList(i, i + 1)))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packages(LAYERS.subList(i + 1, LAYERS.size())))
                    .check(CODE);
        }
    }

    @Test
    void whatThePageCallsPureIs() {
        List<String> pure = ROWS.stream()
                .filter(row -> row.group().contains("| Pure."))
                .map(row -> row.group(1))
                .toList();
        assertThat(pure).contains("schedule");

        noClasses()
                .that()
                .resideInAnyPackage(packages(pure))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "berth.os..", "java.io", "java.nio.file..", "java.nio.channels..", "java.util.concurrent..")
                .orShould()
                .callMethod(Instant.class, "now")
                .check(CODE);
    }

    @Test
    void thePageNamesOnlyWhatExists() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("src"))) {
            assertThat(files.map(file -> file.getFileName().toString()).toList())
                    .containsAll(quoted(CLASS, PAGE).map(name -> name + ".java").toList());
        }
        assertThat(quoted("(" + String.join("|", LAYERS) + ")(\\.[a-z]+)*", PAGE))
                .allMatch(name -> CODE.containPackage("berth." + name));
        assertThat(quoted("(src|scripts)/[\\w/.-]+", PAGE)).allMatch(path -> Files.exists(Path.of(path)));
    }

    @Test
    void thePagePutsEachClassInItsPackage() {
        for (MatchResult row : ROWS) {
            assertThat(CODE.getPackage("berth." + row.group(1)).getClassesInPackageTree())
                    .map(JavaClass::getSimpleName)
                    .as(row.group(1))
                    .containsAll(quoted(CLASS, row.group()).toList());
        }
    }

    private static Stream<String> quoted(String form, String text) {
        return Pattern.compile("`(" + form + ")`").matcher(text).results().map(found -> found.group(1));
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static String[] packages(List<String> layers) {
        return layers.stream().map(layer -> "berth." + layer + "..").toArray(String[]::new);
    }
}
