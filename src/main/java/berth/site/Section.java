package berth.site;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.model.Problem;
import berth.model.Spelling;
import berth.model.Text;
import berth.os.Disk;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.toml.TomlMapper;

/** One table of a TOML file. Every complaint names the file and the key. */
record Section(String file, String path, JsonNode table) {
    private static final int FORMAT_VERSION = 1;
    private static final int LARGEST_BYTES = 1 << 20;

    static Section read(Path file) {
        String name = Text.printable(Disk.name(file));
        Section top;
        try (InputStream in = Files.newInputStream(file)) {
            byte[] content = in.readNBytes(LARGEST_BYTES + 1);
            if (content.length > LARGEST_BYTES) {
                throw new Problem(name + " is larger than 1 MB, which is the limit for a site file");
            }
            String text = new String(content, UTF_8).replaceFirst("^\uFEFF", "");
            if (text.contains("\0")) {
                throw new Problem(name + " is not UTF-8 text; save it as UTF-8");
            }
            top = new Section(name, "", new TomlMapper().readTree(text));
        } catch (IOException failure) {
            throw new Problem("cannot read the site file " + name + ": " + Disk.reason(failure));
        } catch (JacksonException failure) {
            String line = failure.getLocation() == null
                    ? ""
                    : ", line " + failure.getLocation().getLineNr();
            throw new Problem(
                    name + line + ": this is not valid TOML: " + Text.printable(failure.getOriginalMessage()));
        }
        int version = top.number("version", 1, 999)
                .orElseThrow(
                        () -> top.problem("version", "is missing; begin the file with: version = " + FORMAT_VERSION));
        if (version != FORMAT_VERSION) {
            throw top.problem("version", "is " + version + ", which needs a newer berth");
        }
        return top;
    }

    Section allowing(String... keys) {
        List<String> known = List.of(keys);
        for (String key : table.propertyNames()) {
            if (!known.contains(key)) {
                throw problem(
                        key,
                        Spelling.nearest(key, known)
                                .map(nearest -> "is not a known key; did you mean " + nearest + "?")
                                .orElse("is not a known key; the keys here are " + String.join(", ", known)));
            }
        }
        return this;
    }

    Optional<String> text(String key) {
        return value(key, JsonNode::isString, "must be text in quotes").map(JsonNode::asString);
    }

    /** Text, as the parser reads it. {@code expected} shows the form with an example. */
    <T> Optional<T> parsed(String key, Function<String, Optional<T>> parser, String expected) {
        String complaint = "must be " + expected;
        return value(key, JsonNode::isString, complaint)
                .map(value -> parser.apply(value.asString()).orElseThrow(() -> problem(key, complaint)));
    }

    Optional<Integer> number(String key, int least, int most) {
        return value(
                        key,
                        value -> value.isInt() && value.intValue() >= least && value.intValue() <= most,
                        "must be a whole number from " + least + " to " + most + ", without quotes")
                .map(JsonNode::intValue);
    }

    boolean flag(String key) {
        return value(key, JsonNode::isBoolean, "must be true or false")
                .map(JsonNode::booleanValue)
                .orElse(false);
    }

    List<Section> sections(String key) {
        var sections = new ArrayList<Section>();
        value(
                        key,
                        value -> value.isArray() && value.valueStream().allMatch(JsonNode::isObject),
                        "must be written as [[" + key + "]]")
                .ifPresent(tables -> tables.forEach(each ->
                        sections.add(new Section(file, " in [[" + key + "]] number " + (sections.size() + 1), each))));
        return sections;
    }

    Problem missing(String key) {
        return problem(key, "is missing");
    }

    Problem problem(String key, String complaint) {
        return new Problem(file + ": " + Text.printable(key + path + " " + complaint));
    }

    private Optional<JsonNode> value(String key, Predicate<JsonNode> fits, String complaint) {
        Optional<JsonNode> value = table.optional(key);
        if (value.isPresent() && !fits.test(value.get())) {
            throw problem(key, complaint);
        }
        return value;
    }
}
