package berth.usage.verdict;

import org.jspecify.annotations.Nullable;

/** What a rule found: a {@link Verdict} whose need is not yet written as options. */
record Finding(
        String code,
        Verdict.Level level,
        String message,
        @Nullable String help,
        @Nullable Need need) {
    static Finding of(Rule rule, Verdict.Level level, String message) {
        return new Finding(rule.code(), level, message, null, null);
    }

    Finding withMessage(String other) {
        return new Finding(code, level, other, help, need);
    }

    Finding withHelp(@Nullable String other) {
        return new Finding(code, level, message, other, need);
    }

    Finding withNeed(@Nullable Need other) {
        return new Finding(code, level, message, help, other);
    }
}
