package berth.advice.check;

import berth.slurm.option.Directives;
import java.util.Collections;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/** Tells a "#" that starts a comment from one in quotes or in a here-document. */
final class Comments {
    private Comments() {}

    /** Tests an offset. Where the body cannot be read, comments are trusted down to the first line that may open a quotation. */
    static IntPredicate in(Subject subject) {
        if (subject.body().isPresent()) {
            List<Integer> comments = subject.body().get().comments();
            return offset -> Collections.binarySearch(comments, offset) >= 0;
        }
        int trusted = subject.header()
                .rest()
                .filter(line -> !Directives.isCommentOrBlank(line.text()) && mayOpenAQuotation(line.text()))
                .mapToInt(Lines.Line::start)
                .findFirst()
                .orElse(subject.text().length());
        return offset -> offset < trusted;
    }

    private static boolean mayOpenAQuotation(String line) {
        return line.contains("<<")
                || Stream.of('"', '\'')
                        .anyMatch(quote -> line.chars().filter(c -> c == quote).count() % 2 == 1);
    }
}
