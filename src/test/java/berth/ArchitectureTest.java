package berth;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final List<String> LAYERS = List.of(
            "model",
            "os",
            "json",
            "pin",
            "schedule",
            "slurm",
            "site",
            "device",
            "confine",
            "usage",
            "engine",
            "metrics",
            "modules",
            "advice",
            "sweep",
            "embedded",
            "cluster",
            "dialect",
            "service",
            "view",
            "web",
            "cli");

    private static final JavaClasses CODE = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("berth");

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
    void theSchedulerIsPure() {
        noClasses()
                .that()
                .resideInAPackage("berth.schedule..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("berth.os", "java.io", "java.nio..", "java.util.concurrent..")
                .orShould()
                .callMethod(Instant.class, "now")
                .check(CODE);
    }

    private static String[] packages(List<String> layers) {
        return layers.stream().map(layer -> "berth." + layer + "..").toArray(String[]::new);
    }
}
