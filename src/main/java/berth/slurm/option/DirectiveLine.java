package berth.slurm.option;

import java.util.ArrayList;
import java.util.List;

/**
 * The words of one directive. These are not a shell's rules: nothing is expanded, "#" starts a comment even in a word,
 * and only quotes keep a space.
 *
 * @param bare the text outside quotes and the comment, where a look-alike character is surely a mistake
 * @param openQuote the quote that is never closed, or empty
 * @param rest what follows the last whole word
 */
record DirectiveLine(List<String> words, String bare, String openQuote, String rest) {
    private static final String SPACES = " \t\r\f\u000B";

    static DirectiveLine of(String line) {
        var words = new ArrayList<String>();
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
                    read = i;
                }
                if (comment) {
                    break;
                }
                word = null;
                escaped = false;
                continue;
            }
            word = word == null ? new StringBuilder() : word;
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
        return new DirectiveLine(words, bare.toString(), quote == 0 ? "" : String.valueOf(quote), line.substring(read));
    }
}
