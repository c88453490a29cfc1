package berth.site.toml;

import static java.util.stream.Collectors.joining;

import berth.model.Memory;
import berth.model.Problem;
import berth.model.Spelling;
import berth.model.TimeLimit;
import berth.slurm.HostList;
import berth.slurm.Sizes;
import berth.slurm.Times;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** One table of a site file. Every complaint names the file, the line and the key. */
public final class Section {
    public static final int FORMAT_VERSION = 1;
    public static final Pattern NAME = Pattern.compile("[\\w.+-]{1,64}");

    /** Stands in for a file that need not exist. */
    public static final Section EMPTY =
            new Section(new TomlFile("", ""), JsonPointer.empty(), JsonNodeFactory.instance.objectNode());

    private static final Pattern ONE_LINE = Pattern.compile("\\P{Cc}++");
    private static final String NAME_FORM = "up to 64 letters, digits, dots, dashes and underscores";

    private final TomlFile file;
    private final JsonPointer place;
    private final JsonNode table;

    private Section(TomlFile file, JsonPointer place, JsonNode table) {
        this.file = file;
        this.place = place;
        this.table = table;
    }

    public static Section read(Path path) {
        TomlFile file = TomlFile.read(path);
        var top = new Section(file, JsonPointer.empty(), file.parse());
        int version = top.number("version", 1, 999)
                .orElseThrow(
                        () -> top.problem("version", "is missing; begin the file with: version = " + FORMAT_VERSION));
        if (version != FORMAT_VERSION) {
            throw top.problem("version", "is " + version + ", which needs a newer berth");
        }
        return top;
    }

    public Section allowing(String... keys) {
        return allowing(List.of(keys), List.of());
    }

    public Section allowing(List<String> own, List<String> shared) {
        for (String key : table.propertyNames()) {
            if (!own.contains(key) && !shared.contains(key)) {
                List<String> known =
                        Stream.concat(own.stream(), shared.stream()).toList();
                throw problem(
                        key,
                        Spelling.nearest(key, known)
                                .map(nearest -> "is not a known key; did you mean " + nearest + "?")
                                .orElse("is not a known key; the keys "
                                        + (place.matches() ? "at the top" : "of this table") + " are "
                                        + String.join(", ", known)));
            }
        }
        return this;
    }

    public List<String> keys() {
        return List.copyOf(table.propertyNames());
    }

    public boolean has(String key) {
        return table.has(key);
    }

    /** Judged by the list's first item. */
    public boolean hasNumbers(String key) {
        return table.path(key).path(0).isNumber();
    }

    public boolean hasTable(String key) {
        return table.path(key).isObject();
    }

    public boolean hasList(String key) {
        return table.path(key).isArray();
    }

    /** Whether the value is this word, in any case. */
    public boolean says(String key, String word) {
        return table.path(key).isString() && table.path(key).asString().equalsIgnoreCase(word);
    }

    /** Text, as the parser reads it. {@code expected} shows the form with an example. */
    public <T> Optional<T> parsed(String key, Function<String, Optional<T>> parser, String expected) {
        String complaint = "must be " + expected;
        return value(key, JsonNode::isString, complaint)
                .map(value -> parser.apply(value.asString()).orElseThrow(() -> problem(key, complaint)));
    }

    public Optional<String> matching(String key, Pattern form, String expected) {
        return parsed(key, text -> Optional.of(text).filter(form.asMatchPredicate()), expected);
    }

    public Optional<String> name(String key) {
        return matching(key, NAME, NAME_FORM + ", in quotes");
    }

    public Optional<String> line(String key, int longest) {
        return parsed(
                key,
                text -> Optional.of(text)
                        .filter(ONE_LINE.asMatchPredicate())
                        .filter(_ -> text.codePointCount(0, text.length()) <= longest),
                "one line in quotes, of up to " + longest + " characters");
    }

    /** A list of distinct words, such as ["a", "b"]. */
    public List<String> words(String key, Pattern form, String example) {
        return texts(key, form, "single words, such as " + example);
    }

    public List<String> texts(String key, Pattern form, String expected) {
        Predicate<JsonNode> isWord =
                word -> word.isString() && form.matcher(word.asString()).matches();
        return value(
                        key,
                        value -> value.isArray() && value.valueStream().allMatch(isWord),
                        "must be a list of " + expected)
                .map(list ->
                        list.valueStream().map(JsonNode::asString).distinct().toList())
                .orElse(List.of());
    }

    public <E extends Enum<E>> Optional<E> choice(String key, E[] choices) {
        return parsed(
                key,
                text -> Stream.of(choices)
                        .filter(choice -> choice.name().equalsIgnoreCase(text))
                        .findFirst(),
                Stream.of(choices)
                        .map(choice -> '"' + choice.name().toLowerCase(Locale.ROOT) + '"')
                        .collect(joining(", ", "one of ", "")));
    }

    public Optional<List<String>> hosts(String key) {
        return value(key, JsonNode::isString, "must be one text in quotes, such as \"gpu[01-04],login\"")
                .map(list -> {
                    try {
                        return HostList.expand(list.asString());
                    } catch (Problem problem) {
                        throw problem(key, "is wrong: " + problem.getMessage());
                    }
                });
    }

    public Optional<Memory> memory(String key) {
        return parsed(
                key, text -> Sizes.tryParse(text).filter(size -> size.exceeds(Memory.NONE)), "a size such as \"256G\"");
    }

    public Optional<TimeLimit> time(String key) {
        return parsed(key, Times::tryParseLimit, "a time such as \"12:00:00\" or \"2-00:00:00\"");
    }

    public Optional<Integer> number(String key, int least, int most) {
        return value(
                        key,
                        number -> isWithin(number, least, most),
                        "must be a whole number from " + least + " to " + most + ", without quotes")
                .map(JsonNode::intValue);
    }

    public Optional<List<Integer>> numbers(String key, int least, int most) {
        return value(
                        key,
                        list -> list.isArray() && list.valueStream().allMatch(number -> isWithin(number, least, most)),
                        "must be a list of whole numbers from " + least + " to " + most + ", without quotes")
                .map(list -> list.valueStream().map(JsonNode::intValue).toList());
    }

    public Optional<Boolean> flag(String key) {
        return value(key, JsonNode::isBoolean, "must be true or false").map(JsonNode::booleanValue);
    }

    public Optional<Section> section(String key, String example) {
        return value(key, JsonNode::isObject, "must be a table, such as " + example)
                .map(inner -> new Section(file, place.appendProperty(key), inner));
    }

    public List<Section> sections(String key) {
        var sections = new ArrayList<Section>();
        value(
                        key,
                        value -> value.isArray() && value.valueStream().allMatch(JsonNode::isObject),
                        "must be written as [[" + dotted(key) + "]]")
                .ifPresent(tables -> tables.forEach(each ->
                        sections.add(new Section(file, place.appendProperty(key).appendIndex(sections.size()), each))));
        return sections;
    }

    /** Reads each [[key]] table with its name, which no other may have in any case. */
    public <T> List<T> named(String key, int most, BiFunction<Section, String, T> reader) {
        var names = new HashSet<String>();
        var all = new ArrayList<T>();
        for (Section section : sections(key)) {
            String name = section.name("name").orElseThrow(() -> section.missing("name"));
            if (!names.add(name.toLowerCase(Locale.ROOT))) {
                throw section.problem("name", "repeats " + name + ", which an earlier [[" + key + "]] table has");
            }
            if (names.size() > most) {
                throw section.problem("name", "takes the site past the limit of " + most + " " + key);
            }
            all.add(reader.apply(section, name));
        }
        return all;
    }

    public Problem missing(String key) {
        return problem(key, "is missing from this table");
    }

    /** For a key that is absent, the line is its table's. */
    public Problem problem(String key, String complaint) {
        return file.problem(table.has(key) ? place.appendProperty(key) : place, key + " " + complaint);
    }

    private Optional<JsonNode> value(String key, Predicate<JsonNode> fits, String complaint) {
        Optional<JsonNode> value = table.optional(key);
        if (value.isPresent() && !fits.test(value.get())) {
            throw problem(key, complaint);
        }
        return value;
    }

    /** As a table's heading has it: "nodes.links". */
    private String dotted(String key) {
        return place.appendProperty(key)
                .toString()
                .replaceAll("/\\d+(?=/)", "")
                .substring(1)
                .replace('/', '.');
    }

    private static boolean isWithin(JsonNode number, int least, int most) {
        return number.isInt() && number.intValue() >= least && number.intValue() <= most;
    }
}
