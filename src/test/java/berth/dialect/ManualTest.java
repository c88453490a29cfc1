package berth.dialect;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static org.assertj.core.api.Assertions.assertThat;

import berth.model.Text;
import berth.slurm.option.Option;
import berth.slurm.option.OptionTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The lists of options in docs/reference/slurm.md are written from the commands' own tables. */
class ManualTest {
    private static final Map<String, OptionTable> TABLES = SlurmCommands.optionTables();
    private static final Path MANUAL = Path.of("docs/reference/slurm.md");
    private static final String REGENERATE = "REGENERATE=1 scripts/test -Dtest=ManualTest";
    private static final Pattern GENERATED = Pattern.compile("(?s)(<!-- options: ([a-z ]+) -->\n).*?(<!-- end -->)");

    /** Every command has these, and the manual says so once. */
    private static final Set<String> EVERYWHERE = Set.of("help", "usage", "version");

    /** One option, as the commands of one list have it. */
    private record Row(Option option, List<String> commands, Set<String> variables) {}

    @Test
    void theListsOfOptionsAreCurrent() throws IOException {
        String manual = Files.readString(MANUAL);
        String current = GENERATED
                .matcher(manual)
                .replaceAll(block -> Matcher.quoteReplacement(
                        block.group(1) + lists(Text.words(block.group(2), ' ')) + block.group(3)));
        if (System.getenv("REGENERATE") != null) {
            Files.writeString(MANUAL, current);
        } else {
            assertThat(manual.equals(current))
                    .as("%s is stale; run: %s", MANUAL, REGENERATE)
                    .isTrue();
        }
    }

    @Test
    void everyCommandHasAList() throws IOException {
        assertThat(GENERATED
                        .matcher(Files.readString(MANUAL))
                        .results()
                        .flatMap(block -> Text.words(block.group(2), ' ').stream()))
                .containsExactlyInAnyOrderElementsOf(TABLES.keySet());
    }

    private static String lists(List<String> commands) {
        List<Row> rows = rows(commands);
        return Stream.of(
                        honoured(rows, commands),
                        byReason("Accepted with a warning", rows, Option.Support.NO_EFFECT, commands),
                        byReason("Refused", rows, Option.Support.REFUSED, commands))
                .filter(table -> !table.isEmpty())
                .collect(joining("\n"));
    }

    private static List<Row> rows(List<String> commands) {
        var rows = new LinkedHashMap<List<Object>, Row>();
        for (String command : commands) {
            for (Option option : requireNonNull(TABLES.get(command)).options()) {
                Row row = rows.computeIfAbsent(
                        List.of(option.synopsis(), option.support(), option.help()),
                        _ -> new Row(option, new ArrayList<>(), new LinkedHashSet<>()));
                row.commands.add(command);
                row.variables.addAll(option.variables());
            }
        }
        return rows.values().stream()
                .filter(row -> !EVERYWHERE.contains(row.option.name()))
                .toList();
    }

    private static String honoured(List<Row> all, List<String> commands) {
        List<Row> rows = all.stream()
                .filter(row ->
                        row.option.support() == Option.Support.HONOURED || row.option.support() == Option.Support.OWN)
                .toList();
        boolean variables = rows.stream().anyMatch(row -> !row.variables.isEmpty());
        return table(
                variables ? List.of("Option", "Meaning", "Variables") : List.of("Option", "Meaning"),
                rows.stream()
                        .map(row -> List.of(
                                code(row.option.synopsis()) + aliases(row.option) + only(row, commands),
                                row.option.help(),
                                variables(row.variables))));
    }

    private static String byReason(String title, List<Row> rows, Option.Support support, List<String> commands) {
        Map<String, String> names = rows.stream()
                .filter(row -> row.option.support() == support)
                .collect(groupingBy(
                        row -> row.option.help(),
                        LinkedHashMap::new,
                        mapping(row -> code(row.option.spelled()) + only(row, commands), joining(", "))));
        return table(
                List.of(title, "Why"),
                names.entrySet().stream()
                        .map(group -> List.of(
                                group.getValue(),
                                group.getKey().isEmpty() ? "berth has no such feature" : group.getKey())));
    }

    private static String aliases(Option option) {
        return option.aliases().stream().map(alias -> ", " + code("--" + alias)).collect(joining());
    }

    private static String only(Row row, List<String> commands) {
        return row.commands.equals(commands) ? "" : " (" + String.join(", ", row.commands) + ")";
    }

    /** A variable that each of the three commands has under its own prefix is shown once. */
    private static String variables(Set<String> names) {
        return names.stream()
                .map(name -> {
                    String end = name.substring(name.indexOf('_') + 1);
                    return names.containsAll(List.of("SBATCH_" + end, "SLURM_" + end, "SALLOC_" + end))
                            ? "*_" + end
                            : name;
                })
                .distinct()
                .map(ManualTest::code)
                .collect(joining(", "));
    }

    private static String table(List<String> titles, Stream<List<String>> rows) {
        String body = rows.map(cells -> line(cells.subList(0, titles.size()))).collect(joining());
        return body.isEmpty() ? "" : line(titles) + "|---".repeat(titles.size()) + "|\n" + body;
    }

    private static String line(List<String> cells) {
        return cells.stream().map(cell -> cell.replace("|", "\\|")).collect(joining(" | ", "| ", " |\n"));
    }

    private static String code(String text) {
        return "`" + text + "`";
    }
}
