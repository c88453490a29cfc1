package berth.advice.check;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.advice.check.site.SiteRules;
import berth.engine.Layout;
import berth.engine.Trial;
import berth.model.Installation;
import berth.model.Policy;
import berth.model.Site;
import berth.model.Upkeep;
import berth.model.User;
import berth.site.SiteFile;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlurmAnswerTest {
    private static final String NO_NODES = "Requested node configuration is not available";
    private static final User ADA = new User("ada", 1000, "ada", 1000);

    private final Site mixed =
            SiteFile.read(Lab.PROJECT.resolve("examples/mixed.toml")).withSimulated(false);
    private final Site plain = mixed.withPolicy(Policy.DEFAULT).withSlurm(Installation.of("24.11.5"));
    private final Site filtering = plain.withSlurm(new Installation("24.11.5", true, false, true, true, List.of()));

    @Test
    void aJobThatAFilterMovesIsJudgedWhereItLands() {
        Subject subject =
                Draft.of("#SBATCH -p auto -G 1 -t 5-0", "true").on(filtering).subject();
        assertThat(accepted(subject, "accel")).isEmpty();
        assertThat(accepted(subject, "gpu")).containsExactly("WARNING time-over-limit");
    }

    @Test
    void aPlugInsOptionIsSlurmsToJudge() {
        Subject subject = Draft.of("#SBATCH --image ubuntu --gpu-per-node=2", "true")
                .on(plain)
                .subject();
        assertThat(accepted(subject, "normal"))
                .noneMatch(finding -> finding.startsWith("ERROR") || finding.endsWith("unknown-option"));
        assertThat(refused(subject, "unrecognized option '--gpu-per-node=2'"))
                .contains("ERROR unknown-option")
                .doesNotContain("ERROR refused");
    }

    @Test
    void onlyWhatTheRefusalBearsOutIsAnError() {
        Subject subject =
                Draft.of("#SBATCH -p accel --gres=gpu:9", "true").on(plain).subject();
        assertThat(refused(subject, NO_NODES)).containsExactly("ERROR too-many-gpus");
        assertThat(SlurmAnswer.refused(subject, Checker.check(subject), NO_NODES)
                        .getFirst()
                        .notes())
                .contains("Slurm says: " + NO_NODES);
        assertThat(refused(subject, "name a project")).containsExactly("WARNING too-many-gpus", "ERROR refused");
        assertThat(summary(SlurmAnswer.unanswered(Checker.check(subject)))).containsExactly("WARNING too-many-gpus");
    }

    @Test
    void nodesThatAreOutOfServiceMakeNoError() {
        var drained = Upkeep.NONE.drained(List.of(new Upkeep.Drain("gaudi01", true, "fan", ADA, Instant.EPOCH)));
        Subject named = Draft.of("#SBATCH -p gaudi2", "true")
                .on(new Layout(Instant.EPOCH, plain, drained, ADA))
                .subject();
        assertThat(refused(named, NO_NODES)).containsExactly("WARNING refused");
        Subject moved = Draft.of("#SBATCH -G gaudi2:1", "true")
                .on(new Layout(Instant.EPOCH, filtering, drained, ADA))
                .subject();
        assertThat(refused(moved, NO_NODES))
                .filteredOn(finding -> finding.startsWith("ERROR"))
                .containsExactly("ERROR refused");
    }

    @Test
    void whatIsNotKnownIsNotJudged() {
        Site blind = plain.withSlurm(new Installation("24.11.5", false, false, true, false, List.of()));
        assertThat(Draft.of("#SBATCH -q fast", "true").on(blind).findings(SiteRules.ALL))
                .isEmpty();
        assertThat(Draft.of("#SBATCH -M other -p theirs", "true").on(plain).findings(SiteRules.ALL))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "22.05.8, srun ./a, 1",
        "23.02.7, time srun -n 2 ./a, 1",
        "23.11.0, srun ./a, 0",
        "22.05.8, srun -c 4 ./a, 0",
        "22.05.8, export SRUN_CPUS_PER_TASK=4; srun ./a, 0",
        "22.05.8, ./a, 0"
    })
    void twoReleasesDoNotPassCpusOnToSrun(String release, String line, long warnings) {
        Subject subject = Draft.of("#SBATCH -n 2 -c 4", line)
                .on(plain.withSlurm(Installation.of(release)))
                .subject();
        assertThat(summary(Checker.check(subject)).stream()
                        .filter("WARNING cpus-not-inherited"::equals)
                        .count())
                .isEqualTo(warnings);
    }

    private static List<String> accepted(Subject subject, String partition) {
        var grant = new Trial.Grant(partition, "n", 1, false, 1, null, null, null, null);
        return summary(SlurmAnswer.accepted(
                subject,
                Checker.check(subject),
                new Trial(Instant.EPOCH, grant, Instant.EPOCH, null, List.of(), List.of())));
    }

    private static List<String> refused(Subject subject, String words) {
        return summary(SlurmAnswer.refused(subject, Checker.check(subject), words));
    }

    private static List<String> summary(List<Finding> findings) {
        return findings.stream()
                .map(finding -> finding.severity() + " " + finding.code())
                .toList();
    }
}
