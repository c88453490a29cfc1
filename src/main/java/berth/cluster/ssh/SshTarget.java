package berth.cluster.ssh;

import static java.util.Objects.requireNonNullElse;

import berth.model.Problem;
import berth.model.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * {@code ssh://[USER@]HOST[:PORT][/FOLDER]}. No part can be taken for an option of ssh, or be obeyed by the shell that
 * runs a ProxyCommand.
 *
 * @param folder absolute, or from the home folder if it starts with "."
 */
public record SshTarget(Optional<String> user, String host, OptionalInt port, Optional<String> folder) {
    private static final String SCHEME = "ssh://";
    private static final int HIGHEST_PORT = 65_535;
    private static final Pattern FORM = Pattern.compile(
            "(?s)ssh://(?:(?<user>\\w[\\w.@-]*)@)?(?:(?<name>\\w[\\w.+-]*)|\\[(?<address>\\p{XDigit}*:[\\w:.%]*)])"
                    + "(?::(?<port>[1-9]\\d{0,4}))?(?<folder>/.*)?");

    public static boolean isOne(String target) {
        return target.startsWith(SCHEME);
    }

    public static SshTarget parse(String target) {
        Matcher parts = FORM.matcher(target);
        if (!parts.matches()) {
            throw malformed(target);
        }
        OptionalInt port = Stream.ofNullable(parts.group("port"))
                .mapToInt(Integer::parseInt)
                .findFirst();
        if (port.orElse(0) > HIGHEST_PORT) {
            throw malformed(target);
        }
        return new SshTarget(
                Optional.ofNullable(parts.group("user")),
                requireNonNullElse(parts.group("name"), parts.group("address")),
                port,
                Optional.ofNullable(parts.group("folder"))
                        .map(path -> path.replaceFirst("/+\\z", "").replaceFirst("^/~(?=/|\\z)", "."))
                        .filter(path -> !path.isEmpty()));
    }

    /** Without the folder, which does not change the cluster. */
    public String name() {
        return SCHEME
                + user.map(name -> name + "@").orElse("")
                + (host.contains(":") ? "[" + host + "]" : host)
                + (port.isPresent() ? ":" + port.getAsInt() : "");
    }

    /** The last of ssh's options, and the host. */
    List<String> words() {
        var words = new ArrayList<String>();
        user.ifPresent(name -> words.addAll(List.of("-l", name)));
        port.ifPresent(number -> words.addAll(List.of("-p", Integer.toString(number))));
        words.addAll(List.of("--", host));
        return words;
    }

    private static Problem malformed(String target) {
        return new Problem(
                "the target " + Text.shownWord(target) + " is not ssh://[USER@]HOST[:PORT][/FOLDER]\n"
                        + "a user and a host start with a letter or a digit; write a folder in your home there as ssh://HOST/~/FOLDER");
    }
}
