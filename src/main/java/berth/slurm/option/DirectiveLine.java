package berth.slurm.option;

import java.util.ArrayList;
import java.util.List;

/**
 * The words of one directive. These are not a shell's rules: nothing is expanded, "#" starts a comment even in a word,
 * and only quotes keep a space.
 *
 * @param extents where each word stands in the line, with its quotes
 * @param bare the text outside quotes and the comment, where a look-alike character is surely a mistake
 * @param openQuote the quote that is never closed, or empty
 * @param rest what follows the last whole word
 */
public record DirectiveLine(List<String> words, List<Extent> extents, String bare, String openQuote, String rest) {
    public record Extent(int start, int end) {}

    private static final String SPACES = " \t\r\f\u000B";

    public static DirectiveLine of(String line) {
        var words = new ArrayList<String>();
        var extents = new ArrayList<Extent>();
        int start = 0;
        var bare = new StringBuilder();
        StringBuilder word = null;
        char quote = 0;
        boolean escaped = false;
        int read = 0;
        for (int i = 0; i <= line.length(); i++) {
            char c = i < line.length() ? line.charAt(i) : ' ';
            boolean comment = c == '#' && quote == 0 && !escaped;
            if (comment || (quote == 0 && SPACES.indexOf(c) >= 0)) {
                if (word != null) {
                    words.add(word.toString());
                    extents.add(new Extent(start, i));
                    read = i;
                }
                if (comment) {
                    break;
                }
                word = null;
                escaped = false;
                continue;
            }
            if (word == null) {
                word = new StringBuilder();
                start = i;
            }
            if (escaped) {
                word.append(c);
                escaped = false;
            } else if (c == '\\') {
                escaped = true;
            } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
                quote = quote == 0 ? c : 0;
            } else {
                word.append(c);
                bare.append(quote == 0 ? c : ' ');
            }
        }
        return new DirectiveLine(
                words, extents, bare.toString(), quote == 0 ? "" : String.valueOf(quote), line.substring(read));
    }
}
