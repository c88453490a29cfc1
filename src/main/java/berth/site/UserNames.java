package berth.site;

import berth.site.toml.Section;
import java.util.List;
import java.util.regex.Pattern;

/** Reads the names of Unix users and groups. */
final class UserNames {
    private static final Pattern USER = Pattern.compile("[^\\s,\\p{Cntrl}]{1,256}");

    /** A directory's groups may have spaces, as in "domain users". */
    private static final Pattern GROUP = Pattern.compile("[^,:\\p{Cntrl}]{1,256}");

    /** Lets one file serve whoever rehearses with it. */
    private static final String OWN_USER = "$USER";

    private UserNames() {}

    static String one(Section table, String key) {
        return table.matching(key, USER, "a login name, in quotes")
                .map(UserNames::resolved)
                .orElseThrow(() -> table.missing(key));
    }

    static List<String> users(Section table) {
        return table.words("users", USER, "[\"ann\", \"bo\"]").stream()
                .map(UserNames::resolved)
                .distinct()
                .toList();
    }

    static List<String> groups(Section table) {
        return table.texts("groups", GROUP, "Unix groups, such as [\"vision\"]");
    }

    private static String resolved(String user) {
        return user.equals(OWN_USER) ? System.getProperty("user.name") : user;
    }
}
