package berth.site;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.model.Problem;
import berth.site.toml.Section;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ModuleTablesTest {
    private static final String SITE = "version = 1\n[[nodes]]\nnames = 'n'\ncpus = 1\nmemory = '1G'\n";

    @TempDir
    Path folder;

    @Test
    void modulesAreReadAsTheyWereWrittenAndTheirTextStaysText() throws IOException {
        var module = new ModuleFolder.Module(
                "g++/1.0",
                "a \") os.exit(\\",
                true,
                true,
                List.of("2"),
                List.of(List.of("a", "b/1"), List.of("c")),
                List.of("d/.1"),
                List.of("e"),
                List.of("compiler"));
        List<ModuleFolder> folders =
                List.of(new ModuleFolder("1", true, List.of(module)), new ModuleFolder("2", false, List.of()));
        Path file = Files.writeString(folder.resolve("site.toml"), SITE + ModuleTables.text(folders));
        assertThat(ModuleTables.read(Section.read(file))).isEqualTo(folders);
        assertThat(SiteFile.read(file).modulePaths())
                .singleElement()
                .satisfies(path -> assertThat(Path.of(path, "g++/1.0.lua"))
                        .content()
                        .startsWith("whatis(\"Description: a \\\") os.exit(\\\\ (simulated"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "name = '../x'",
                "name = 'a/../../x'",
                "name = '/x'",
                "name = 'a', opens = ['9']",
                "name = 'a', loads = ['\")']"
            })
    void aModuleCannotLeaveItsFolderOrHoldCode(String module) throws IOException {
        Path file = Files.writeString(
                folder.resolve("site.toml"), SITE + "[[module_folders]]\nname = '1'\nmodules = [{ " + module + " }]\n");
        assertThatThrownBy(() -> SiteFile.read(file))
                .isInstanceOf(Problem.class)
                .hasMessageContaining("line 8");
        assertThat(folder.resolve("modules")).doesNotExist();
    }
}
