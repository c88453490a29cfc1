package berth.site.importing;

import static java.util.Objects.requireNonNullElse;

import berth.model.Memory;
import berth.model.Problem;
import berth.model.Text;
import berth.model.TimeLimit;
import berth.site.Omissions;
import berth.site.toml.Section;
import berth.slurm.HostList;
import berth.slurm.Sizes;
import berth.slurm.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One logical line of slurm.conf or gres.conf. Keys match in any case, and the last of a repeated key wins.
 *
 * @param place the file and line, for messages
 */
record ConfLine(String place, List<Setting> settings) {
    /** A key as it was written, with its value. */
    record Setting(String key, String value) {
        boolean is(String name) {
            return key.equalsIgnoreCase(name);
        }
    }

    private static final Pattern SETTING = Pattern.compile(
            "\\s*+([\\w.]++)\\s*+\\+?=(?:\\s*+\"([^\"]*+)\"|(?:\\s++(?![\\w.]++=))?(?!\")(\\S*+))(?=\\s|$)");

    private static final Pattern NUMBER = Pattern.compile("(\\d{1,12})([kK]?)");

    ConfLine {
        settings = List.copyOf(settings);
    }

    static ConfLine of(String place, Map<String, String> values) {
        return new ConfLine(
                place,
                values.entrySet().stream()
                        .map(value -> new Setting(value.getKey(), value.getValue()))
                        .toList());
    }

    static ConfLine parse(String place, String text) {
        var settings = new ArrayList<Setting>();
        Matcher setting = SETTING.matcher(text);
        for (int position = 0; position < text.length(); position = setting.end()) {
            if (!setting.region(position, text.length()).lookingAt()) {
                throw new ConfLine(place, settings)
                        .notASetting(text.substring(position).strip());
            }
            settings.add(new Setting(setting.group(1), requireNonNullElse(setting.group(2), setting.group(3))));
        }
        return new ConfLine(place, settings);
    }

    /** What the line describes is told by its first key, such as NodeName. */
    Setting subject() {
        return settings.getFirst();
    }

    /** The value of a key that may have several names. An empty value counts as none. */
    Optional<String> text(String... names) {
        for (Setting setting : settings.reversed()) {
            for (String name : names) {
                if (setting.is(name)) {
                    return Optional.of(setting.value).filter(value -> !value.isEmpty());
                }
            }
        }
        return Optional.empty();
    }

    boolean says(String name, String... values) {
        return text(name)
                .filter(value -> Stream.of(values).anyMatch(value::equalsIgnoreCase))
                .isPresent();
    }

    List<String> list(String... names) {
        return Text.words(text(names).orElse(""), ',').stream()
                .map(String::strip)
                .toList();
    }

    /** UNLIMITED counts as none. */
    Optional<Long> number(String... names) {
        return text(names)
                .filter(value -> !value.matches("(?i)UNLIMITED|INFINITE|-1"))
                .map(value -> {
                    Matcher number = NUMBER.matcher(value);
                    if (!number.matches()) {
                        throw problem(names[0] + "=" + value + " is not a whole number");
                    }
                    return Long.parseLong(number.group(1)) * (number.group(2).isEmpty() ? 1 : 1024);
                });
    }

    /** A number that Slurm takes but berth cannot is left out. */
    Optional<Integer> number(String name, int least, int most, Omissions omissions) {
        Optional<Long> number = number(name);
        if (number.filter(value -> value < least || value > most).isPresent()) {
            omissions.add(name + "=" + number.get(), "berth takes from " + least + " to " + most);
            return Optional.empty();
        }
        return number.map(Long::intValue);
    }

    /** In megabytes. Zero counts as none. */
    Optional<Memory> memory(String name) {
        return number(name)
                .filter(size -> size > 0)
                .map(size -> Sizes.tryParse(size.toString()).orElseThrow(() -> problem(name + " is more than 1024T")));
    }

    Optional<String> name(String key) {
        Optional<String> name = text(key);
        if (name.filter(Section.NAME.asMatchPredicate().negate()).isPresent()) {
            throw problem(key + "=" + name.get()
                    + " is not a name that berth can keep; use letters, digits, dots, dashes and underscores");
        }
        return name;
    }

    Optional<TimeLimit> time(String name) {
        return text(name)
                .map(value -> Times.tryParseLimit(value)
                        .orElseThrow(() -> problem(name + "=" + value + " is not a time, such as 12:00:00 or 2-0")));
    }

    List<String> hosts(String list) {
        try {
            return HostList.expand(list);
        } catch (Problem notAList) {
            throw problem(notAList.getMessage());
        }
    }

    /** This line, with the settings of a DEFAULT line for whatever it leaves unsaid. */
    ConfLine over(ConfLine defaults) {
        Stream<Setting> inherited =
                defaults.settings.stream().filter(weaker -> settings.stream().noneMatch(own -> own.is(weaker.key)));
        return new ConfLine(
                place,
                Stream.of(Stream.of(subject()), inherited, settings.stream().skip(1))
                        .flatMap(Function.identity())
                        .toList());
    }

    /** Notes each of its keys that is not among those that were read. */
    void noteUnread(List<String> read, String cause, Omissions omissions) {
        settings.stream()
                .filter(setting -> read.stream().noneMatch(setting::is))
                .forEach(setting -> omissions.add(setting.key, cause));
    }

    Problem problem(String complaint) {
        return new Problem(place + ": " + Text.printable(complaint));
    }

    private Problem notASetting(String rest) {
        String shown = rest.length() > 60 ? rest.substring(0, 60) + "..." : rest;
        String hint = shown.matches("\\p{ASCII}*")
                ? ""
                : "; it holds a character that is not ASCII, perhaps a typographic quote or a no-break space";
        return problem("\"" + shown + "\" is not Key=value" + hint);
    }
}
