package berth.dialect.control;

import berth.model.Text;
import java.util.List;
import java.util.stream.Stream;

/** One of scontrol's words, which match in any case and may be cut short. "sho[w]" needs at least "sho". */
record Keyword(String word, int shortest) {
    private static Keyword of(String spelling) {
        int bracket = spelling.indexOf('[');
        return bracket < 0
                ? new Keyword(spelling, spelling.length())
                : new Keyword(
                        spelling.substring(0, bracket) + spelling.substring(bracket + 1, spelling.length() - 1),
                        bracket);
    }

    /** The whole word that the user meant, from spellings with spaces between them; or "" if it is none of them. */
    static String among(String spellings, String typed) {
        return all(spellings)
                .filter(keyword -> keyword.matches(typed))
                .map(Keyword::word)
                .findFirst()
                .orElse("");
    }

    /** The whole words, for a message. */
    static List<String> words(String spellings) {
        return all(spellings).map(Keyword::word).toList();
    }

    boolean matches(String typed) {
        return typed.length() >= shortest && word.regionMatches(true, 0, typed, 0, typed.length());
    }

    private static Stream<Keyword> all(String spellings) {
        return Text.words(spellings.replace('\n', ' '), ' ').stream().map(Keyword::of);
    }
}
