package berth.slurm;

import berth.model.Problem;
import berth.model.Text;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Parsed options in the order given, so the last one wins, and the words that are not options.
 *
 * @param afterDashes whether "--" came before the operands
 */
public record Arguments(List<Setting> settings, List<String> operands, boolean afterDashes) {
    record Setting(Option option, Word value) {}

    public Arguments {
        settings = List.copyOf(settings);
        operands = List.copyOf(operands);
    }

    public boolean has(String name) {
        return setting(name).isPresent();
    }

    public List<String> names() {
        return settings.stream().map(setting -> setting.option.name()).toList();
    }

    public Optional<String> value(String name) {
        return setting(name).map(setting -> setting.value.text());
    }

    /** The option's value as the parser reads it. A complaint gains the place where the value was written. */
    public <T> Optional<T> value(String name, Function<String, T> parser) {
        return setting(name).map(setting -> {
            try {
                return parser.apply(setting.value.text());
            } catch (BadOption bad) {
                throw new BadOption(bad.kind(), setting.value.locate(bad.getMessage()));
            } catch (Problem bad) {
                throw new Problem(setting.value.locate(bad.getMessage()));
            }
        });
    }

    /** A value such as "a,b", or nothing. */
    public List<String> list(String name) {
        return Text.words(value(name).orElse(""), ',');
    }

    /** Whichever of these options was given last. */
    public Optional<String> lastOf(String... names) {
        List<String> rivals = List.of(names);
        return settings.reversed().stream()
                .map(setting -> setting.option.name())
                .filter(rivals::contains)
                .findFirst();
    }

    /** These arguments, with others for whatever they leave unsaid. */
    public Arguments over(Arguments weaker) {
        return new Arguments(
                Stream.concat(weaker.settings.stream(), settings.stream()).toList(), operands, afterDashes);
    }

    /** One for each option that is accepted but does nothing. */
    public List<String> warnings() {
        return settings.stream()
                .map(Setting::option)
                .filter(option -> option.support() == Option.Support.NO_EFFECT)
                .distinct()
                .map(option -> "--" + option.name() + " has no effect here")
                .toList();
    }

    private Optional<Setting> setting(String name) {
        for (Setting setting : settings.reversed()) {
            if (setting.option.name().equals(name)) {
                return Optional.of(setting);
            }
        }
        return Optional.empty();
    }
}
