package berth.cluster.ssh;

import berth.model.PathNames;
import berth.model.Problem;
import berth.model.User;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What a login shell there has.
 *
 * @param release the folder that berth is unpacked in
 */
record Login(String home, User user, int umask, Optional<String> release, Map<String, String> environment) {
    private static final int FACTS = 7;

    /** Of what berth_describe prints. */
    static Login read(List<String> fields) {
        if (fields.size() <= FACTS
                || !String.join(" ", fields.get(2), fields.get(4), fields.get(5))
                        .matches("\\d+ \\d+ [0-7]+")) {
            throw new Problem(
                    "cannot read the login's variables; the far side needs awk and id on its PATH, and room in /tmp");
        }
        var environment = new TreeMap<String, String>();
        for (String assignment : fields.subList(FACTS, fields.size())) {
            int equals = assignment.indexOf('=');
            if (equals > 0) {
                environment.put(assignment.substring(0, equals), assignment.substring(equals + 1));
            }
        }
        return new Login(
                fields.get(0),
                new User(fields.get(1), Long.parseLong(fields.get(2)), fields.get(3), Long.parseLong(fields.get(4))),
                Integer.parseInt(fields.get(5), 8),
                Optional.of(fields.get(6)).filter(folder -> !folder.isEmpty()),
                environment);
    }

    /** Of a path that is absolute, or starts with "." for the home folder. */
    String absolute(String path) {
        return PathNames.resolve(home, path);
    }
}
