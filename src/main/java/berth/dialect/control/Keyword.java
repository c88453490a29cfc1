package berth.dialect.control;

import java.util.stream.Stream;

/** One of scontrol's words, which match in any case and may be cut short. "sho[w]" needs at least "sho". */
record Keyword(String word, int shortest) {
    static Keyword of(String spelling) {
        int bracket = spelling.indexOf('[');
        return bracket < 0
                ? new Keyword(spelling, spelling.length())
                : new Keyword(spelling.replaceAll("[\\[\\]]", ""), bracket);
    }

    /** The whole word that the user meant, from spellings with spaces between them; or "" if it is none of them. */
    static String among(String spellings, String typed) {
        return Stream.of(spellings.strip().split("\\s+"))
                .map(Keyword::of)
                .filter(keyword -> keyword.matches(typed))
                .map(Keyword::word)
                .findFirst()
                .orElse("");
    }

    boolean matches(String typed) {
        return typed.length() >= shortest && word.regionMatches(true, 0, typed, 0, typed.length());
    }
}
