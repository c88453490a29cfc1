package berth.modules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.engine.LocalHost;
import berth.model.Caller;
import berth.model.Problem;
import berth.model.Site;
import berth.site.SiteFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ModulesTest {
    @TempDir
    Path folder;

    private Caller caller() {
        return new Caller(
                List.of(),
                Map.of("PATH", "/usr/bin:/bin", "HOME", folder.toString()),
                "/",
                0,
                1,
                new Caller.Terminals(false, false, false),
                List.of());
    }

    @Test
    void aMissingModuleIsMappedToTheSameSoftware() {
        Trees.needLmod();
        Site site = SiteFile.read(Trees.site(folder));
        Trees.lua(folder, "core/.modulerc", "module_alias('snake', 'Python/3.9')");
        Modules modules = Modules.of(new LocalHost(), caller(), Optional.of(site));
        Function<String, Substitute> anywhere = word -> modules.substitute(word, site.nodes());

        assertThat(Stream.of("Python", "gcc/12", "Python/.3.12", "snake", "./mine")
                        .map(anywhere))
                .containsOnly(new Substitute.Present());
        assertThat(anywhere.apply("python/3.9.2")).isEqualTo(new Substitute.Mapped(List.of("Python/3.9")));
        assertThat(anywhere.apply("lang/python/2")).isEqualTo(new Substitute.Mapped(List.of("Python/3.11")));
        assertThat(anywhere.apply("HDF5/1.10-gompi"))
                .isEqualTo(new Substitute.Mapped(List.of("gcc/12.1", "openmpi/4.1", "hdf5/1.14")));
        assertThat(anywhere.apply("matlab")).isEqualTo(new Substitute.Absent());
        assertThat(modules.substitute("cudatoolkit/11", site.nodes().subList(1, 3)))
                .isEqualTo(new Substitute.Mapped(List.of("cuda/12.2")));
        assertThat(anywhere.apply("cudatoolkit/11")).isEqualTo(new Substitute.Absent());
    }

    @Test
    void aProgramThatHangsIsGivenUpOn() {
        var machine = new ModuleHost(new LocalHost());
        assertThatThrownBy(() -> machine.run(
                        List.of("sleep", "600"), Map.of("PATH", "/usr/bin:/bin"), "", Duration.ofMillis(50)))
                .isInstanceOf(Problem.class)
                .hasMessageContaining("no answer in time");
    }

    @Test
    void onlyPlainAndUnconditionalRequirementsAreRead() {
        assertThat(Requirements.of("""
                prereq("a/1", 'b')
                prereq_any("c",
                           "d")
                depends_on("e")
                depends_on("f/" .. version)
                -- prereq("g")
                if x then
                  prereq("h")
                end
                """, true))
                .isEqualTo(new Requirements(List.of(List.of("a/1"), List.of("b"), List.of("c", "d")), List.of("e")));
        assertThat(Requirements.of("prereq a b\nmodule load c/1\nprereq d/$version\n", false))
                .isEqualTo(new Requirements(List.of(List.of("a", "b")), List.of("c/1")));
    }

    @Property(seed = "1", tries = 300)
    void anyValueSurvivesLmodsQuotes(@ForAll("awkward") String value) {
        String code = "import os\nos.environ[\"A\"] = \"" + value.replaceAll("[\"\\\\\n]", "\\\\$0")
                + "\";\ndel os.environ[\"B\"]\n_mlstatus = True\n";
        assertThat(Changes.read(code))
                .isEqualTo(new Changes(Map.of("A", Optional.of(value), "B", Optional.empty()), false, false));
    }

    @Property(seed = "1", tries = 300)
    void anyDescriptionSurvivesTheCache(@ForAll("awkward") String text) {
        var entry = new Entry(
                "a",
                "a/1",
                "/m",
                text,
                "",
                true,
                false,
                List.of(List.of("b/1", "c/2"), List.of("d")),
                new Requirements(List.of(), List.of("e")));
        String written = EntryText.write(List.of(entry, entry));
        assertThat(EntryText.read(written)).contains(List.of(entry, entry));
        assertThat(EntryText.read(written + "\0")).isEmpty();
    }

    @Provide
    Arbitrary<String> awkward() {
        return Arbitraries.of("\"", "'", "\\", "\n", "\";\n", "7", "$1", "é", "_mlstatus = False")
                .list()
                .ofMaxSize(8)
                .map(parts -> String.join("", parts));
    }
}
