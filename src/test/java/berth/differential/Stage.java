package berth.differential;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Plays one file's cases on berth or on Slurm, each from the state that the file's setup left. */
final class Stage {
    private static final Duration CASE_LIMIT =
            Duration.ofSeconds(Long.parseLong(System.getenv().getOrDefault("CASE_SECONDS", "60")));

    private static final String BEFORE_SETUP = "declare -p >../before\n";

    /** Keeps the setup's functions and variables, and notes its jobs and files. */
    private static final String AFTER_SETUP = """
            set +eu
            for __ in $(compgen -v | grep -Ev '^(BASH.*|_+|EPOCH.*|S?RANDOM|SECONDS|LINENO|PIPESTATUS|(OLD)?PWD|DIRSTACK|GROUPS|SHELLOPTS|HISTCMD|COMP_.*)$'); do
              grep -qxF -- "$(declare -p $__)" ../before || declare -p $__
            done >../setup.sh
            declare -f >>../setup.sh
            cd "$HOME/../work" && squeue -ah -o %F >../setup-jobs && ls -A >../setup-files
            """;

    private static final String TIDY = """
            left=$(squeue -ah -o %F | sort -u | grep -vxFf ../setup-jobs) && cancel $left
            ls -A | grep -vxFf ../setup-files | xargs -rd '\\n' rm -rf --
            """;

    private Stage() {}

    static void play(Lab side, CaseFile file, List<Case> cases, BiConsumer<Case, Answer> listener) {
        if (cases.isEmpty()) {
            return;
        }
        try (Lab lab = side) {
            Lab.Result setup = lab.open().runFor(CASE_LIMIT.multipliedBy(3), BEFORE_SETUP + file.setup() + AFTER_SETUP);
            assertThat(setup.status())
                    .as("the status of %s's setup, which printed %s%s", file.name(), setup.out(), setup.err())
                    .isZero();
            for (Case each : cases) {
                listener.accept(
                        each, Answer.of(lab.runFor(CASE_LIMIT, "source ../setup.sh\n" + each.lines()), new Masks(lab)));
                lab.runFor(CASE_LIMIT, TIDY);
            }
        }
    }

    static Map<Case, Answer> answers(Lab side, CaseFile file, List<Case> cases) {
        var answers = new HashMap<Case, Answer>();
        play(side, file, cases, answers::put);
        return answers;
    }
}
