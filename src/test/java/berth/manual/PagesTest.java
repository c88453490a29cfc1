package berth.manual;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import berth.Lab;
import berth.manual.Page.Block;
import berth.os.Machine;
import berth.site.LocalSettings;
import berth.site.SiteFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What can be held of the manual without running anything. */
class PagesTest {
    private static final List<Page> PAGES = Page.all();
    private static final String A_NODE = "[[nodes]]\nnames = 'n'\ncpus = 1\nmemory = '1G'\n";
    private static final Pattern TEST_NAME = Pattern.compile("\\b[A-Z]\\w*Test\\b");

    @Test
    void everyShellBlockSaysHowItIsTested() {
        assertThat(blocksIn("sh").filter(block -> Treatment.of(block).isEmpty()).map(Block::place))
                .as("blocks that lack one of the comments in docs/testing.md")
                .isEmpty();
    }

    /** So that commands cannot escape the tests under another name, such as "shell". */
    @Test
    void everyBlockIsOfAKnownKind() {
        assertThat(PAGES.stream().flatMap(page -> page.blocks().stream()))
                .filteredOn(block -> !block.language().matches("sh|bash|text|toml|json|yaml|promql")
                        && !(block.language().equals("console") && block.place().startsWith("docs/tutorials/")))
                .map(Block::place)
                .isEmpty();
    }

    @Test
    void theTestsThatAPageNamesExist() throws IOException {
        Map<String, Path> tests = testsByName();
        assertThat(faults(page -> TEST_NAME
                        .matcher(page.text())
                        .results()
                        .map(MatchResult::group)
                        .filter(name -> !tests.containsKey(name))))
                .isEmpty();
        for (Page page : PAGES) {
            for (Block block : page.blocks()) {
                if (Treatment.RUN_BY_ANOTHER_TEST.appliesTo(block)) {
                    assertThat(tests.get(block.comment().substring("run by ".length())))
                            .content()
                            .contains(page.name());
                }
            }
        }
    }

    @Test
    void everyCommandInABlockIsOneThatBerthTakes() {
        assertThat(faults(
                        page -> page.blocks().stream().flatMap(block -> Parsers.faultsOfScript(typed(block)).stream())))
                .isEmpty();
    }

    @Test
    void everyCommandInRunningTextHasRealNames() {
        assertThat(faults(page -> page.codeSpans().stream()
                        .flatMap(span -> Parsers.unknownNamesIn(span).stream().map(name -> name + " in " + span))))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "berth run --detatch train.sh",
                "berth --on p100 gpus --idle",
                "sudo berth service instal",
                "job=$(sbatch --time=soon train.sh)",
                "srun -n4 berth pin --cells tile -- ./program",
                "#SBATCH --gpu-per-node=4",
                "sudo bench/missing",
                "echo 'unclosed"
            })
    void aMistakeInABlockIsNoticed(String line) {
        assertThat(Parsers.faultsOfScript(line + "\n")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"berth run --detatch", "berth service instal", "berth gpus [--idle]", "squeue --mine"})
    void aMistakeInRunningTextIsNoticed(String span) {
        assertThat(Parsers.unknownNamesIn(span)).hasSize(1);
    }

    @Test
    void everyTomlBlockIsASiteFileOrThisMachinesSettings(@TempDir Path folder) throws IOException {
        for (Block block : blocksIn("toml").toList()) {
            String body = block.body() + (block.body().contains("[[module_folders]]") ? A_NODE : "");
            Path file = Files.writeString(
                    folder.resolve("site.toml"), body.startsWith("version") ? body : "version = 1\n" + body);
            assertThatCode(() -> readSettings(file, body.contains("[[nodes]]")))
                    .as(block.place())
                    .doesNotThrowAnyException();
        }
    }

    @Test
    void everyLinkLeadsSomewhere() {
        assertThat(faults(page -> page.links().stream().filter(link -> !resolves(link))))
                .isEmpty();
    }

    @Test
    void everyPageIsInTheReadmesTables() {
        String readme = Page.read("README.md").text();
        var tables = new Page("README.md", readme.substring(readme.indexOf("\n## Manual\n")));
        assertThat(PAGES)
                .map(Page::name)
                .isSubsetOf(Stream.of(
                                List.of("README.md"),
                                tables.links(),
                                Page.read("docs/tutorials/README.md").links())
                        .flatMap(List::stream)
                        .toList());
    }

    @Test
    void everyPageThatTheCodeNamesExists() {
        try (Lab lab = Lab.onThisMachine().open()) {
            String named =
                    lab.out("cd $PROJECT; grep -rohIE 'docs/[a-z/-]+[.]md' src/main bench scripts sites examples");
            assertThat(named.lines().distinct()).isNotEmpty().allMatch(PagesTest::resolves);
        }
    }

    /** Each table of local.toml is read only when it is asked for. */
    private static void readSettings(Path file, boolean isASite) {
        if (isASite) {
            var _ = SiteFile.read(file);
        } else {
            var local = LocalSettings.read(file);
            var _ = List.of(local.site(Machine.THIS), local.confinement(true), local.metrics(true));
        }
    }

    /** What the reader types: all of a script, and of a transcript the lines after a prompt. */
    private static String typed(Block block) {
        return switch (block.language()) {
            case "sh", "bash" -> block.body();
            default ->
                String.join(
                        "\n",
                        block.body()
                                .lines()
                                .filter(line -> line.startsWith("$ "))
                                .map(line -> line.substring(2))
                                .toList());
        };
    }

    private static boolean resolves(String link) {
        String[] parts = link.split("#", 2);
        return Files.exists(Lab.PROJECT.resolve(parts[0]))
                && (parts.length == 1 || Page.read(parts[0]).anchors().contains(parts[1]));
    }

    private static Stream<Block> blocksIn(String language) {
        return PAGES.stream().flatMap(page -> page.blocksIn(language).stream());
    }

    private static List<String> faults(Function<Page, Stream<String>> finder) {
        return PAGES.stream()
                .flatMap(page -> finder.apply(page).map(fault -> page.name() + ": " + fault))
                .toList();
    }

    private static Map<String, Path> testsByName() throws IOException {
        try (Stream<Path> files = Files.walk(Lab.PROJECT.resolve("src/test/java"))) {
            return files.filter(file -> file.toString().endsWith("Test.java"))
                    .collect(toMap(
                            file -> file.getFileName().toString().replace(".java", ""), file -> file, (one, _) -> one));
        }
    }
}
