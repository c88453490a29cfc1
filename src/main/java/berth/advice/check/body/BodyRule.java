package berth.advice.check.body;

import berth.advice.check.Finding;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import berth.advice.check.Subject;
import java.util.stream.Stream;

/** A rule that has nothing to say of a script that cannot be read. */
interface BodyRule extends Rule {
    Stream<Finding> check(Subject subject, Body body);

    @Override
    default Stream<Finding> check(Subject subject) {
        return Body.of(subject).stream().flatMap(body -> check(subject, body));
    }

    /** Most of what a body does wrong could be right, given something that the script does not show. */
    @Override
    default Severity severity() {
        return Severity.WARNING;
    }
}
