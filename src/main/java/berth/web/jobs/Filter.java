package berth.web.jobs;

import berth.engine.JobQuery;
import berth.model.JobState;
import berth.model.Problem;
import berth.model.Text;
import berth.slurm.JobRefs;
import berth.web.Link;
import io.javalin.http.Context;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the list of jobs shows, as its address says. An empty text leaves the choice open.
 *
 * @param user empty for {@code self}
 * @param page from 1
 */
record Filter(
        String self,
        String find,
        Show show,
        String user,
        String partition,
        JobQuery.Sort sort,
        boolean descending,
        int page) {
    private static final int JOBS_ON_A_PAGE = 50;
    private static final Set<JobState> FAILURES =
            Set.of(JobState.FAILED, JobState.TIMEOUT, JobState.NODE_FAIL, JobState.DEADLINE, JobState.OUT_OF_MEMORY);

    enum Show {
        ALL("Any state", _ -> false),
        ACTIVE("Waiting or running", state -> !state.isFinal()),
        WAITING("Waiting", JobState.PENDING::equals),
        RUNNING("Running", JobState::holdsResources),
        COMPLETED("Completed", JobState.COMPLETED::equals),
        FAILED("Failed", FAILURES::contains),
        CANCELLED("Cancelled", JobState.CANCELLED::equals);

        final String title;

        @SuppressWarnings("ImmutableEnumChecker")
        private final Set<JobState> states;

        Show(String title, Predicate<JobState> takes) {
            this.title = title;
            this.states = Stream.of(JobState.values()).filter(takes).collect(Collectors.toUnmodifiableSet());
        }

        String word() {
            return this == ALL ? "" : name().toLowerCase(Locale.ROOT);
        }
    }

    static Filter of(Context request, String self) {
        String sort = Link.parameter(request, "sort").orElse("-id");
        String page = Link.parameter(request, "page").orElse("1");
        if (!page.matches("[1-9]\\d{0,6}")) {
            throw new Problem("page cannot be " + Text.shownWord(page) + "; give a number from 1");
        }
        return new Filter(
                self,
                Link.parameter(request, "find").orElse(""),
                Link.choice("show", Link.parameter(request, "show").orElse("all"), Show.values()),
                Link.parameter(request, "user").orElse(""),
                Link.parameter(request, "partition").orElse(""),
                Link.choice("sort", sort.replaceFirst("^-", ""), JobQuery.Sort.values()),
                sort.startsWith("-"),
                Integer.parseInt(page));
    }

    JobQuery query() {
        return new JobQuery(
                null,
                user.equals(Link.EVERYONE) ? null : user.isEmpty() ? self : user,
                show.states,
                partition.isEmpty() ? null : partition,
                find.isEmpty() ? null : find,
                sort,
                descending,
                (page - 1) * JOBS_ON_A_PAGE,
                JOBS_ON_A_PAGE);
    }

    /** If what is to be found may be an id. */
    Optional<JobQuery> byId() {
        return JobRefs.parse(find)
                .map(job -> query().withName(null).withUser(null).withJob(job));
    }

    boolean isNarrowed() {
        return !find.isEmpty()
                || show != Show.ALL
                || !partition.isEmpty()
                || !(user.isEmpty() || user.equals(Link.EVERYONE));
    }

    String sortWord() {
        return word(sort, descending);
    }

    /** To its first page. */
    Link link() {
        return Link.to("jobs")
                .with("find", find)
                .with("show", show.word())
                .with("user", user)
                .with("partition", partition)
                .with("sort", sortWord());
    }

    /** Numbers start with the largest, and the order that is in force is turned round. */
    Link sortedBy(JobQuery.Sort other) {
        boolean down = other == sort ? !descending : other == JobQuery.Sort.ID || other == JobQuery.Sort.ELAPSED;
        return link().with("sort", word(other, down));
    }

    private static String word(JobQuery.Sort sort, boolean descending) {
        return sort == JobQuery.Sort.ID && descending
                ? ""
                : (descending ? "-" : "") + sort.name().toLowerCase(Locale.ROOT);
    }
}
