package berth.os;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.Lab;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RootOnlyTest {
    @RegisterExtension
    final Lab lab = Lab.onThisMachine();

    @BeforeEach
    void makeATree() {
        lab.needRoot();
        lab.out(
                "umask 022; mkdir -p tree/lib other; touch tree/lib/jar other/java; ln -s ../other tree/runtime; ln -s . tree/self");
    }

    @Test
    void aTreeOfRootsPasses() {
        assertThatCode(() -> RootOnly.requireTree(lab.folder().resolve("tree"))).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @CsvSource({
        "chmod g+w tree/lib/jar, can write to .*/tree/lib/jar",
        "chown 4321 tree/lib, /tree/lib belongs to 4321",
        "chmod o+w ., can write to .*/work",
        "chmod 1777 tree/lib, can write to .*/tree/lib",
        "chown 4321 other/java, /other/java belongs to 4321",
    })
    void anyWayInIsFound(String change, String complaint) {
        lab.out(change);
        assertThatThrownBy(() -> RootOnly.requireTree(lab.folder().resolve("tree")))
                .hasMessageFindingMatch(complaint);
    }

    @Test
    void aMissingFileMustBeOneThatOnlyRootCanMake() {
        RootOnly.require(lab.folder().resolve("tree/new/local.toml"));
        lab.out("chmod 1777 tree");
        assertThatThrownBy(() -> RootOnly.require(lab.folder().resolve("tree/new/local.toml")))
                .hasMessageContaining("can write to");
    }
}
