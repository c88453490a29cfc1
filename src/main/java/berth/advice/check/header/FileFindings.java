package berth.advice.check.header;

import berth.advice.check.FileObstacles;
import berth.advice.check.Finding;
import berth.advice.check.Place;
import berth.advice.check.Rule;
import berth.advice.check.Subject;

/** What the rules about the job's files share. */
final class FileFindings {
    private FileFindings() {}

    /** It is an error exactly where berth's own sbatch refuses the job. */
    static Finding of(Rule rule, Place place, FileObstacles.Obstacle obstacle, Subject subject) {
        Finding finding = rule.finding(place, obstacle.cause()).withHelp(obstacle.remedy());
        if (FileObstacles.mayYetBeCleared(subject.request()) || subject.doubts("hold", "dependency", "begin")) {
            return finding.asWarning().note("the job will fail unless this is put right before it starts");
        }
        return subject.isForOwnQueue()
                ? finding
                : finding.asWarning().note("that is so on this login node; the job's node may differ");
    }

    static String user(Subject subject) {
        return subject.layout().map(layout -> layout.user().name()).orElseGet(() -> System.getProperty("user.name"));
    }
}
