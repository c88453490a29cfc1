package berth.dialect.launch;

import static java.util.Objects.requireNonNullElse;

import berth.model.Text;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A command line as OpenSSH's client reads it: options, a destination, more options, and the remote command.
 *
 * @param options in their order; one that takes no value has an empty one
 * @param destination {@code [user@]host} or an ssh:// address; null if there is none
 */
record SshLine(List<Flag> options, @Nullable String destination, List<String> command) {
    private static final String WITH_A_VALUE = "BDEFIJLOPQRSWbceilmopw";
    private static final String WITHOUT = "1246ACGKMNTVXYafgknqstvxy";
    private static final Pattern SETTING = Pattern.compile("\\s*(\\w+)[\\s=]+\"?(.*?)\"?\\s*", Pattern.DOTALL);

    record Flag(char letter, String value) {
        boolean isKnown() {
            return (WITH_A_VALUE + WITHOUT).indexOf(letter) >= 0;
        }
    }

    /** Never fails, since a line that is not for a simulated node is the real ssh's to judge. */
    static SshLine parse(List<String> words) {
        var options = new ArrayList<Flag>();
        var rest = new ArrayDeque<>(words);
        boolean ended = takeOptions(rest, options);
        String destination = rest.poll();
        if (!ended) {
            var _ = takeOptions(rest, options);
        }
        return new SshLine(options, destination, List.copyOf(rest));
    }

    /** The host that an address names, as a resolver would compare it. */
    static String hostOf(String address) {
        return address.substring(address.lastIndexOf('@') + 1)
                .replaceFirst("^ssh://", "")
                .replaceFirst("(:\\d*)?/?$", "")
                .replaceAll("^\\[|\\.?]?$", "")
                .toLowerCase(Locale.ROOT);
    }

    boolean has(char letter) {
        return values(letter).findAny().isPresent();
    }

    Stream<String> values(char letter) {
        return options.stream().filter(flag -> flag.letter == letter).map(Flag::value);
    }

    /** What {@code -o} says. The first mention counts. */
    Optional<String> setting(String name) {
        return values('o')
                .map(SETTING::matcher)
                .filter(parts -> parts.matches() && parts.group(1).equalsIgnoreCase(name))
                .map(parts -> parts.group(2))
                .findFirst();
    }

    /** Where it would connect to. Empty for the options that only print something. */
    Optional<String> host() {
        return Optional.ofNullable(destination)
                .filter(_ -> !has('V') && !has('Q') && !has('G'))
                .map(SshLine::hostOf)
                .map(named -> setting("HostName")
                        .map(real -> hostOf(real.replace("%h", named)))
                        .orElse(named));
    }

    /** Those that it would connect through. */
    Stream<String> jumpHosts() {
        return Stream.concat(values('J'), setting("ProxyJump").stream())
                .flatMap(list -> Text.words(list, ',').stream())
                .map(SshLine::hostOf);
    }

    Optional<String> user() {
        return values('l')
                .findFirst()
                .or(() -> setting("User"))
                .or(() -> Optional.ofNullable(destination)
                        .filter(address -> address.contains("@"))
                        .map(address ->
                                address.substring(0, address.lastIndexOf('@')).replaceFirst("^ssh://", "")));
    }

    /** Returns whether "--" ended them. */
    private static boolean takeOptions(Deque<String> words, List<Flag> options) {
        while (!words.isEmpty()
                && words.getFirst().startsWith("-")
                && words.getFirst().length() > 1) {
            String word = words.remove();
            if (word.equals("--")) {
                return true;
            }
            for (int at = 1; at < word.length(); at++) {
                char letter = word.charAt(at);
                if (WITH_A_VALUE.indexOf(letter) >= 0) {
                    options.add(new Flag(
                            letter,
                            at + 1 < word.length() ? word.substring(at + 1) : requireNonNullElse(words.poll(), "")));
                    break;
                }
                options.add(new Flag(letter, ""));
            }
        }
        return false;
    }
}
