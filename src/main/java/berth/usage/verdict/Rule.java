package berth.usage.verdict;

import java.util.Optional;

/** One check of what a job used. {@link Verdicts} says which rules run, and which silence others. */
interface Rule {
    String code();

    Optional<Finding> judge(Evidence evidence);
}
