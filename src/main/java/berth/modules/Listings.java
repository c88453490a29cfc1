package berth.modules;

import static java.util.stream.Collectors.joining;

import berth.engine.Host;
import berth.model.Problem;
import berth.model.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads the module systems' JSON. It is a class apart so that Jackson is loaded only when a tree is read afresh. */
final class Listings {
    /** Lmod escapes only the commonest control characters. */
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
            .build();

    private static final String DESCRIPTION = "Description:";

    /** Environment Modules prints a module to a line, on standard error and among its complaints. */
    private static final Pattern MODULE_LINE = Pattern.compile("(?m)^\"[^\"]+\": (\\{ \"name\".*}),?$");

    private final ModuleHost machine;
    private final String folder;

    Listings(ModuleHost machine, String folder) {
        this.machine = machine;
        this.folder = folder;
    }

    List<Entry> ofSpider(Host.Reply reply) {
        // A module file may have printed something of its own first.
        JsonNode names = reply.out()
                .lines()
                .reduce((_, last) -> last)
                .filter(_ -> reply.status() == 0)
                .flatMap(line -> parse(line.substring(Math.max(0, line.indexOf("{\"")))))
                .orElseThrow(() -> unreadable("Lmod", reply));
        Map<String, String> sources = machine.texts(names.valueStream()
                .flatMap(files -> files.propertyNames().stream())
                .toList());
        var entries = new ArrayList<Entry>();
        for (Map.Entry<String, JsonNode> name : names.properties()) {
            for (Map.Entry<String, JsonNode> file : name.getValue().properties()) {
                JsonNode module = file.getValue();
                List<String> whatis = strings(module.path("whatis"));
                entries.add(new Entry(
                        name.getKey(),
                        module.path("fullName").asString(name.getKey()),
                        module.path("mpath").asString(folder),
                        description(whatis)
                                .or(() -> module.path("help")
                                        .asString("")
                                        .strip()
                                        .lines()
                                        .findFirst())
                                .orElse(""),
                        keywords(whatis),
                        // Lmod weighs a version that is marked as the default by a letter in place of its first digit.
                        module.path("wV").asString("").matches("(.*/)?[\\^su].*"),
                        module.path("hidden").asBoolean(false),
                        module.path("parentAA")
                                .valueStream()
                                .map(Listings::strings)
                                .sorted(Comparator.comparing(List<String>::toString, Entry::compareVersions)
                                        .reversed())
                                .toList(),
                        Requirements.in(file.getKey(), sources)));
            }
        }
        return entries;
    }

    List<Entry> ofAvail(Host.Reply avail, Host.Reply whatis) {
        if (avail.status() != 0 && modules(avail).findAny().isEmpty()) {
            throw unreadable("Environment Modules (4.5 or later is needed)", avail);
        }
        Map<String, String> sources =
                machine.texts(modules(avail).map(Listings::fileOf).toList());
        var texts = new HashMap<String, List<String>>();
        modules(whatis).forEach(module -> texts.put(module.path("name").asString(""), strings(module.path("whatis"))));
        return modules(avail)
                .map(module -> {
                    String fullName = module.path("name").asString("");
                    List<String> lines = texts.getOrDefault(fullName, List.of());
                    return new Entry(
                            fullName.replaceFirst("/[^/]*$", ""),
                            fullName,
                            folder,
                            description(lines).orElse(""),
                            keywords(lines),
                            strings(module.path("symbols")).contains("default"),
                            false,
                            List.of(),
                            Requirements.in(fileOf(module), sources));
                })
                .toList();
    }

    private static String fileOf(JsonNode module) {
        return module.path("pathname").asString("");
    }

    private static Stream<JsonNode> modules(Host.Reply reply) {
        return MODULE_LINE.matcher(reply.errors()).results().flatMap(line -> parse(line.group(1)).stream());
    }

    private static Optional<String> description(List<String> whatis) {
        return whatis.stream()
                .filter(line -> line.startsWith(DESCRIPTION))
                .map(line -> line.substring(DESCRIPTION.length()))
                .findFirst()
                .or(() -> whatis.stream()
                        .filter(line -> !line.matches("(?s)\\w+ ?:.*"))
                        .findFirst())
                .map(text -> text.strip().replaceAll("\\s+", " "));
    }

    private static String keywords(List<String> whatis) {
        return whatis.stream()
                .filter(line -> !line.matches("(?s)(Description|Name|Version|URL|Homepage) ?:.*"))
                .map(line -> line.replaceFirst("^\\w+ ?:", ""))
                .collect(joining(" "));
    }

    private static List<String> strings(JsonNode array) {
        return array.valueStream().map(each -> each.asString("")).toList();
    }

    private static Optional<JsonNode> parse(String text) {
        try {
            return Optional.of(JSON.readTree(text)).filter(JsonNode::isContainer);
        } catch (JacksonException _) {
            return Optional.empty();
        }
    }

    private Problem unreadable(String system, Host.Reply reply) {
        String said = reply.errors().strip().lines().findFirst().orElse("its answer is not JSON");
        return new Problem(system + " cannot list the modules in " + Text.printable(folder + ": " + said));
    }
}
