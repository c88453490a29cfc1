package berth.usage.verdict;

import java.util.Optional;

interface Rule {
    String code();

    Optional<Finding> judge(Evidence evidence);
}
