package berth.advice.check;

import berth.slurm.Typography;
import berth.slurm.option.JudgedOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The options that the author tried to give, and that sbatch would not get as they were meant. */
final class MistakenOptions {
    private MistakenOptions() {}

    /** By their full names. */
    static Set<String> in(Subject subject) {
        var mistaken = new ArrayList<>(badlyWritten(subject.given()));
        subject.header().directives().stream()
                .filter(Header.Directive::isGarbled)
                .forEach(directive -> mistaken.addAll(
                        JudgedOption.line(Typography.plain(directive.text()).replaceAll("['\"]", ""))));
        subject.unread().forEach(unread -> mistaken.addAll(unread.lostFrom(subject)));
        var names = new HashSet<String>();
        mistaken.forEach(option -> option.meant().ifPresent(names::add));
        subject.clashes().forEach(clash -> names.addAll(clash.names()));
        return names;
    }

    private static List<JudgedOption> badlyWritten(List<Given> all) {
        var options = new ArrayList<JudgedOption>();
        for (int i = 0; i < all.size(); i++) {
            JudgedOption option = all.get(i).scanned();
            boolean cutShort = i + 1 < all.size() && all.get(i + 1).scanned().verdict() == JudgedOption.Verdict.STRAY;
            if (!option.isSound() || cutShort || option.value().contains("$")) {
                options.add(option);
            }
        }
        return options;
    }
}
