package berth.model;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToIntFunction;

/** Guesses what a mistyped word was meant to be. */
public final class Spelling {
    private static final int LONGEST_WORD = 64;

    private Spelling() {}

    public static Optional<String> nearest(String typed, Collection<String> known) {
        if (typed.length() > LONGEST_WORD) {
            return Optional.empty();
        }
        String word = typed.toLowerCase(Locale.ROOT);
        int tolerated = 1 + word.length() / 4;
        ToIntFunction<String> distance = candidate -> distance(word, candidate.toLowerCase(Locale.ROOT));
        return known.stream()
                .min(Comparator.comparingInt(distance))
                .filter(candidate -> distance.applyAsInt(candidate) <= tolerated);
    }

    /** Edits from one word to the other, where swapping two neighbours is one edit. */
    private static int distance(String a, String b) {
        int[][] edits = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int replace = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                edits[i][j] = Math.min(replace, 1 + Math.min(edits[i - 1][j], edits[i][j - 1]));
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
                }
            }
        }
        return edits[a.length()][b.length()];
    }
}
