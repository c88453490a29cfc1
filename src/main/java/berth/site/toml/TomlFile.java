package berth.site.toml;

import berth.model.Problem;
import berth.model.Text;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.toml.TomlMapper;

/** A TOML file that can say on which line each of its keys stands. */
record TomlFile(String name, String text) {
    /** Apart, so that a machine with no file to read does not load it. */
    private static final class Parser {
        static final TomlMapper MAPPER = new TomlMapper();
    }

    private static final Pattern STATEMENT = Pattern.compile("(?m)^[ \\t]*+(?:\\[|[\\w.\"' \\t-]++=)");

    static TomlFile read(Path file) {
        return new TomlFile(SettingsText.nameOf(file), SettingsText.read(file, "site file"));
    }

    JsonNode parse() {
        try {
            return Parser.MAPPER.readTree(text);
        } catch (JacksonException failure) {
            String complaint = "this is not valid TOML: " + failure.getOriginalMessage();
            throw failure.getLocation() == null
                    ? new Problem(name + ": " + Text.printable(complaint))
                    : syntaxProblem(lineOfFault(failure.getLocation().getLineNr()), complaint);
        }
    }

    Problem problem(JsonPointer place, String complaint) {
        return problem(lineOf(place), complaint);
    }

    private Problem syntaxProblem(long line, String complaint) {
        boolean looksRight = text.lines().skip(line - 1).limit(1).anyMatch(SettingsText::hasLookalike);
        return problem(line, looksRight ? SettingsText.LOOKALIKE_ADVICE : complaint);
    }

    private Problem problem(long line, String complaint) {
        return new Problem(name + ", line " + line + ": " + Text.printable(complaint));
    }

    /** The parser notices some faults, such as a repeated key, only once it has read on to the next statement. */
    private long lineOfFault(int noticed) {
        List<String> before = text.lines().limit(noticed - 1L).toList();
        int last = before.size();
        while (last > 0
                && (before.get(last - 1).isBlank()
                        || before.get(last - 1).strip().startsWith("#"))) {
            last--;
        }
        boolean isEarlier = last > 0
                && tryParse(String.join("\n", before)).isEmpty()
                && tryParse(String.join("\n", before.subList(0, last - 1))).isPresent()
                && tryParse(before.get(last - 1)).isPresent();
        return isEarlier ? last : noticed;
    }

    /** The parser keeps no positions, so this searches for the shortest start of the file that has the key. */
    private long lineOf(JsonPointer place) {
        int[] starts =
                STATEMENT.matcher(text).results().mapToInt(MatchResult::start).toArray();
        int low = 0;
        int high = starts.length - 1;
        while (low < high) {
            int middle = (low + high) / 2;
            if (tryParse(text.substring(0, starts[middle + 1]))
                    .filter(tree -> !tree.at(place).isMissingNode())
                    .isPresent()) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return starts.length == 0 ? 1 : text.substring(0, starts[low]).lines().count() + 1;
    }

    private static Optional<JsonNode> tryParse(String part) {
        try {
            return Optional.of(Parser.MAPPER.readTree(part));
        } catch (JacksonException incomplete) {
            return Optional.empty();
        }
    }
}
