package berth.cluster.layout;

import static java.util.Objects.requireNonNullElse;

import berth.model.Problem;
import berth.model.User;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Who the user is on the cluster. Their variables may say otherwise, and Slurm goes by this. */
record Identity(User user, Set<String> groups) {
    /** The words before each "=" are in the user's language. */
    private static final Pattern LINE = Pattern.compile("(?m)^[^\\s=]+=\\d+\\S* [^\\s=]+=\\d+.*");

    private static final Pattern ENTRY = Pattern.compile("[=,](\\d{1,10})(?:\\(([^)]*)\\))?");

    /** From what {@code id} prints: the user, the group, and then all groups. */
    static Identity read(String output) {
        Matcher line = LINE.matcher(output);
        if (!line.find()) {
            throw new Problem("`id` did not say who you are on the cluster");
        }
        List<MatchResult> entries = ENTRY.matcher(line.group()).results().toList();
        List<String> names = entries.stream()
                .map(entry -> requireNonNullElse(entry.group(2), entry.group(1)))
                .toList();
        var user = new User(
                names.get(0),
                Long.parseLong(entries.get(0).group(1)),
                names.get(1),
                Long.parseLong(entries.get(1).group(1)));
        return new Identity(user, Set.copyOf(names.subList(1, names.size())));
    }

    boolean isInAny(List<String> named) {
        return named.stream().anyMatch(groups::contains);
    }
}
