package berth.differential;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

class CoverageTest {
    private final List<Case> cases =
            CaseFile.all().stream().flatMap(file -> file.cases().stream()).toList();

    @Test
    void thereAreAtLeast300Cases() {
        assertThat(cases.size()).isGreaterThanOrEqualTo(300);
    }

    @Test
    void theManualListsEveryDifference() throws IOException {
        String manual = Files.readString(Lab.PROJECT.resolve("docs/reference/slurm.md"));
        List<String> unlisted = cases.stream()
                .flatMap(each -> each.difference().stream())
                .map(Case.Difference::name)
                .filter(name -> !manual.contains("\n| " + name + " |"))
                .distinct()
                .toList();

        assertThat(unlisted)
                .as("differences with no row in docs/reference/slurm.md")
                .isEmpty();
    }
}
