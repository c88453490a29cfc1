package berth.cli.top;

import static java.util.Objects.requireNonNullElse;

import berth.engine.JobStatus;
import berth.engine.Overview;
import berth.view.text.Scrollback;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What fills the screen between its first line and its last. */
sealed interface Page {
    record Main() implements Page {}

    /** {@code first} is the number of the first line that is shown. */
    record AllDevices(int first) implements Page {}

    record Help(int first) implements Page {}

    /**
     * One job's log.
     *
     * @param errors whether it shows the job's file of errors, and not that of its output
     * @param first the number of the first line that is shown; null while it follows the end
     * @param left how many columns are scrolled out of sight
     */
    @RecordBuilder
    record Log(
            Overview.Entry job,
            boolean errors,
            Scrollback.Lines lines,
            @Nullable Long first,
            int left) implements Page, PageLogBuilder.With {

        static Log of(Overview.Entry job, boolean errors) {
            return new Log(job, errors, Scrollback.Lines.NONE, null, 0);
        }

        Optional<String> path() {
            return Optional.ofNullable(job.status().output()).map(files -> errors ? files.error() : files.out());
        }

        boolean hasTwoFiles() {
            JobStatus.Output files = job.status().output();
            return files != null && !files.out().equals(files.error());
        }

        /** The number of the first line on a page of this height. */
        long top(int height) {
            return Math.clamp(requireNonNullElse(first, Long.MAX_VALUE), lines.first(), lastTop(height));
        }

        /** It follows again once it is at the end. */
        Log scrolled(long by, int height) {
            long wanted = Math.max(lines.first(), top(height) + by);
            return withFirst(wanted >= lastTop(height) ? null : wanted);
        }

        private long lastTop(int height) {
            return lines.first() + Math.max(0, lines.rows().size() - height);
        }
    }
}
