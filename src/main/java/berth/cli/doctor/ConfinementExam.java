package berth.cli.doctor;

import berth.cli.doctor.Finding.Level;
import berth.confine.Safeguard;
import berth.service.client.ServiceClient;
import java.util.List;

/** What is enforced and what rests on trust. Only the service knows, since that depends on the cgroup that it is in. */
final class ConfinementExam {
    private static final String TOPIC = "limits";

    private ConfinementExam() {}

    static List<Finding> of(ServiceClient service, boolean isShared) {
        String unknown = isShared
                ? "which are enforced is not known until the service runs"
                : "to see which are enforced, first run: berth service start";
        return service.safeguards()
                .map(all -> all.stream().map(ConfinementExam::finding).toList())
                .orElse(List.of(new Finding(Level.NOTE, TOPIC, unknown)));
    }

    private static Finding finding(Safeguard safeguard) {
        return switch (safeguard.strength()) {
            case ENFORCED -> finding(Level.OK, "enforced", safeguard);
            case ON_TRUST -> finding(Level.NOTE, "on trust", safeguard);
            case BROKEN -> finding(Level.PROBLEM, "not enforced", safeguard);
        };
    }

    private static Finding finding(Level level, String word, Safeguard safeguard) {
        return new Finding(level, TOPIC, safeguard.subject() + ", " + word + ": " + safeguard.detail());
    }
}
