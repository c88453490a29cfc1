package berth.engine;

import berth.usage.JobUse;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One page of the answer to a {@link UseQuery}. A query for a job that does not exist is refused.
 *
 * @param jobs one for each run, by id and then oldest first
 * @param waiting how many of the page's jobs and tasks wait to run
 * @param neverRan how many of them ended without starting
 * @param rest the query for the next page; null on the last
 * @param notes why the answer may lack jobs, or be out of date
 */
public record Uses(
        List<JobUse> jobs,
        int waiting,
        int neverRan,
        @Nullable UseQuery rest,
        List<String> notes) {
    /** The most jobs on a page of berth's own queue. */
    public static final int PAGE = 1000;

    public Uses {
        jobs = List.copyOf(jobs);
        notes = List.copyOf(notes);
    }

    public Uses(List<JobUse> jobs, int waiting, int neverRan, @Nullable UseQuery rest) {
        this(jobs, waiting, neverRan, rest, List.of());
    }

    /** Asks for each page only when it is needed, so that any number of jobs can be summed. */
    public static Stream<Uses> pages(Engine engine, UseQuery query) {
        return Stream.iterate(
                        Optional.of(engine.uses(query)),
                        Optional::isPresent,
                        page -> page.map(Uses::rest).map(engine::uses))
                .map(Optional::orElseThrow);
    }
}
