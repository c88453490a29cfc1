package berth.advice.check;

import java.util.List;
import java.util.stream.Stream;

/** One kind of mistake, with its check, its words, its correction and its entry in the manual. It holds no state. */
public interface Rule {
    /** Such as "too-many-gpus". Scripts silence the rule by it, so it never changes. */
    String code();

    /** The worst that it reports. A finding may be milder. */
    Severity severity();

    /** For docs/reference/rules.md: a few sentences of Markdown on what is wrong, what comes of it, and what to do. */
    String manual();

    Stream<Finding> check(Subject subject);

    default Finding finding(Place place, String message) {
        return new Finding(code(), severity(), place, message, "", List.of(), "", null);
    }
}
