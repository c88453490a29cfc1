package berth.slurm.option;

import berth.model.Text;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Parsed options in the order given, so the last one wins, and the words that are not options.
 *
 * @param afterDashes whether "--" came before the operands
 */
public record Arguments(List<Setting> settings, List<String> operands, boolean afterDashes) {
    record Setting(Option option, Word value, boolean fromVariable) {
        String name() {
            return option.name();
        }
    }

    public static final Arguments NONE = new Arguments(List.of(), List.of(), false);

    public Arguments {
        settings = List.copyOf(settings);
        operands = List.copyOf(operands);
    }

    public boolean has(String name) {
        return setting(name).isPresent();
    }

    /** Whether the value in force came from a variable. */
    public boolean fromVariable(String name) {
        return setting(name).filter(Setting::fromVariable).isPresent();
    }

    /** Whether the value in force stands on the command line or in a directive. */
    public boolean isWritten(String name) {
        return setting(name).filter(setting -> !setting.fromVariable).isPresent();
    }

    /** Only the options that variables gave. */
    public Arguments fromVariables() {
        return new Arguments(settings.stream().filter(Setting::fromVariable).toList(), List.of(), false);
    }

    public List<String> names() {
        return settings.stream().map(Setting::name).toList();
    }

    public Optional<String> value(String name) {
        return setting(name).map(setting -> setting.value.text());
    }

    /** The option's value as the parser reads it. A complaint gains the place where the value was written. */
    public <T> Optional<T> value(String name, Function<String, T> parser) {
        return setting(name).map(setting -> setting.value.read(parser));
    }

    /** The value, unless it is empty, which for a name or a path means that there is none. */
    public Optional<String> name(String option) {
        return value(option).filter(text -> !text.isEmpty());
    }

    /** As {@link #value(String, Function)}, unless the value is empty. */
    public <T> Optional<T> name(String option, Function<String, T> parser) {
        return name(option).flatMap(_ -> value(option, parser));
    }

    /** For a parser that may find nothing in a sound value. */
    public <T> Optional<T> optionalValue(String name, Function<String, Optional<T>> parser) {
        return value(name, parser).flatMap(found -> found);
    }

    /** Every value of an option that may be repeated, in order. */
    public List<String> values(String name) {
        return settings.stream()
                .filter(setting -> setting.name().equals(name))
                .map(setting -> setting.value.text())
                .toList();
    }

    /** A value such as "a,b", or nothing. */
    public List<String> list(String name) {
        return value(name).map(text -> Text.words(text, ',')).orElse(List.of());
    }

    /** Whichever of these options was given last. */
    public Optional<String> lastOf(String... names) {
        List<String> wanted = Arrays.asList(names);
        for (Setting setting : settings.reversed()) {
            if (wanted.contains(setting.name())) {
                return Optional.of(setting.name());
            }
        }
        return Optional.empty();
    }

    /** These arguments, with others for whatever they leave unsaid. */
    public Arguments over(Arguments weaker) {
        if (weaker.settings.isEmpty()) {
            return this;
        }
        return new Arguments(
                Stream.concat(weaker.settings.stream(), settings.stream()).toList(), operands, afterDashes);
    }

    public Arguments without(List<Option> options) {
        return without(options.stream().map(Option::name).toArray(String[]::new));
    }

    /** The same options, with no "--" after them. */
    public Arguments withOperands(List<String> others) {
        return new Arguments(settings, others, false);
    }

    public Arguments without(String... names) {
        List<String> dropped = List.of(names);
        return new Arguments(
                settings.stream()
                        .filter(setting -> !dropped.contains(setting.name()))
                        .toList(),
                operands,
                afterDashes);
    }

    /** The options again, as one word each. */
    public List<String> words() {
        return settings.stream()
                .map(setting -> {
                    String value = setting.value().text();
                    boolean bare = value.isEmpty() && setting.option().takes() != Option.Takes.VALUE;
                    return setting.option().spelled() + (bare ? "" : "=" + value);
                })
                .toList();
    }

    /** One for each option that is accepted but does nothing. */
    public List<String> warnings() {
        var warnings = new LinkedHashSet<String>();
        for (Setting setting : settings) {
            Option option = setting.option;
            if (option.support() == Option.Support.NO_EFFECT) {
                warnings.add(option.spelled() + " has no effect here"
                        + (option.help().isEmpty() ? "" : ": " + option.help()));
            }
        }
        return List.copyOf(warnings);
    }

    /** For {@code --verbose}: a line for each option in force, with its value and where that was written. */
    public String describe() {
        var lines = new TreeMap<String, String>();
        for (Setting setting : settings) {
            Word value = setting.value;
            String shown = setting.option.takes() == Option.Takes.NOTHING
                            || value.text().isEmpty()
                    ? "set"
                    : value.text();
            String place = value.source().isEmpty() ? "" : " (" + value.source() + ")";
            lines.put(setting.name(), Text.printable("%-20s: %s%s".formatted(setting.name(), shown, place)));
        }
        return "defined options\n" + String.join("\n", lines.values()) + "\nend of defined options";
    }

    private Optional<Setting> setting(String name) {
        for (int i = settings.size() - 1; i >= 0; i--) {
            if (settings.get(i).name().equals(name)) {
                return Optional.of(settings.get(i));
            }
        }
        return Optional.empty();
    }
}
