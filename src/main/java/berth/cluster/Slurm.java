package berth.cluster;

import berth.model.Caller;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The one way to ask Slurm. Its commands run as the caller, without the variables that would change their meaning.
 *
 * <p>{@link #look} is polite. It puts a question no more often than the question's interval, and less often if Slurm
 * was slow to answer it. Once a daemon has failed to answer, nothing is put to it for a pause that doubles each time.
 */
public final class Slurm {
    /** Each of these is an option of its command, which would filter or reshape the answer. */
    private static final Pattern RESHAPES = Pattern.compile(
            "(SQUEUE|SACCT|SCANCEL|SACCTMGR|SINFO|SCONTROL|SPRIO|SSTAT)_\\w+|SLURM_(BITSTR_LEN|JSON|YAML|DEBUG_FLAGS)");

    /** These choose the cluster that answers. */
    private static final List<String> ROUTES = List.of("PATH", "SLURM_CONF", "SLURM_CONF_SERVER", "SLURM_CLUSTERS");

    /** An answer is used for so many times as long as it took, up to the longest pause. */
    private static final int REST_FOR_WORK = 5;

    private static final Duration FIRST_PAUSE = Duration.ofSeconds(5);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

    /** The key under which the time of the user's last change to the queue is kept. */
    private static final String CHANGED = "changed";

    private final LoginNode node;
    private final Caller caller;
    private final Answers answers;
    private final InstantSource clock;
    private volatile Optional<String> cluster = Optional.empty();

    public Slurm(LoginNode node, Caller caller, Answers answers) {
        this(node, caller, answers, InstantSource.system());
    }

    Slurm(LoginNode node, Caller caller, Answers answers, InstantSource clock) {
        this.clock = clock;
        this.node = node;
        this.caller = caller;
        this.answers = answers;
    }

    /** Sends later questions to the cluster that a job went to. */
    void turnTo(String name) {
        cluster = Optional.of(name);
    }

    /** Runs it now, whatever came before. It is for commands that act, and for callers that keep a {@link Pace}. */
    public LoginNode.Reply ask(List<String> words) {
        return node.run(new LoginNode.Command(words, variables(), "/", "", null));
    }

    /** After a job has been submitted or cancelled, so that the next look shows it. */
    void outdateAnswers() {
        mark(route() + CHANGED, LONGEST_PAUSE);
    }

    /** For a command that asks but is not a plain {@link Question}: holds it to the rate of one about jobs. */
    public void awaitTurn(List<String> words) {
        Question question = Question.aboutJobs(words);
        holding(keyOf(question)).ifPresent(this::waitOut);
        mark(keyOf(question), question.interval());
    }

    public Answer look(Question question) {
        return look(List.of(question)).getFirst();
    }

    /** The answers, in order. Those that must be asked for are asked for together. */
    public List<Answer> look(List<Question> questions) {
        var found = new HashMap<Question, Answer>();
        var open = new ArrayList<Question>();
        for (Question question : questions.stream().distinct().toList()) {
            recall(question).ifPresentOrElse(answer -> found.put(question, answer), () -> open.add(question));
        }
        Instant asked = clock.instant();
        List<LoginNode.Reply> replies = open.isEmpty()
                ? List.of()
                : node.runAll(open.stream().map(this::command).toList());
        Instant now = clock.instant();
        for (int i = 0; i < open.size(); i++) {
            found.put(open.get(i), remember(open.get(i), new Answer(replies.get(i), now), asked));
        }
        return questions.stream().map(found::get).toList();
    }

    private Optional<Answer> recall(Question question) {
        Optional<Answers.Kept> kept = holding(keyOf(question));
        if (kept.isPresent()
                && !question.mustBeNew()
                && !isOutdated(question, kept.get().answer())) {
            return kept.map(Answers.Kept::answer);
        }
        Optional<Answers.Kept> silence = holding(keyOf(question.daemon()));
        if (silence.isEmpty() && question.mustBeNew()) {
            kept.ifPresent(this::waitOut);
        }
        return silence.map(last -> unanswered(question.daemon(), last));
    }

    private boolean isOutdated(Question question, Answer answer) {
        return question.isChangedByJobs()
                && holding(route() + CHANGED)
                        .filter(change -> change.answer().taken().isAfter(answer.taken()))
                        .isPresent();
    }

    private void waitOut(Answers.Kept last) {
        Pace.sleep(Duration.between(clock.instant(), last.until()));
    }

    private void mark(String key, Duration life) {
        Instant now = clock.instant();
        answers.keep(key, new Answers.Kept(new Answer(new LoginNode.Reply(0, "", ""), now), now.plus(life)));
    }

    private LoginNode.Command command(Question question) {
        return new LoginNode.Command(question.words(), variables(), "/", "", null, question.patience());
    }

    private Optional<Answers.Kept> holding(String key) {
        return answers.find(key, clock.instant()).filter(kept -> kept.holdsAt(clock.instant()));
    }

    private Answer remember(Question question, Answer answer, Instant asked) {
        if (answer.reply().isOutOfTouch()) {
            String key = keyOf(question.daemon());
            Answers.Kept silence = holding(key).orElseGet(() -> {
                Duration pause = pauseAfter(answers.find(key, asked), asked);
                return new Answers.Kept(answer, answer.taken().plus(pause));
            });
            answers.keep(key, silence);
            return unanswered(question.daemon(), silence);
        }
        Duration rest = Duration.between(asked, answer.taken()).multipliedBy(REST_FOR_WORK);
        Duration life = question.mustBeNew() ? question.interval() : within(rest, question.interval());
        answers.keep(keyOf(question), new Answers.Kept(answer, answer.taken().plus(life)));
        return answer;
    }

    /** Twice the last pause, unless that is long over. */
    private static Duration pauseAfter(Optional<Answers.Kept> last, Instant asked) {
        return last.filter(silence -> asked.isBefore(silence.until().plus(LONGEST_PAUSE)))
                .map(silence -> Duration.between(silence.answer().taken(), silence.until()))
                .map(pause -> within(pause.multipliedBy(2), FIRST_PAUSE))
                .orElse(FIRST_PAUSE);
    }

    private static Duration within(Duration wanted, Duration shortest) {
        return Collections.max(List.of(shortest, Collections.min(List.of(wanted, LONGEST_PAUSE))));
    }

    private Answer unanswered(Question.Daemon daemon, Answers.Kept silence) {
        long seconds =
                Math.ceilDiv(Duration.between(clock.instant(), silence.until()).toMillis(), 1000);
        String message = "no answer from %s (%s); berth leaves it alone for the next %d s"
                .formatted(daemon.title, silence.answer().reply().remarks().getLast(), Math.max(1, seconds));
        return new Answer(new LoginNode.Reply(1, "", message), silence.answer().taken());
    }

    private String keyOf(Question question) {
        return route() + String.join("\n", question.words()).replace(Table.SEPARATOR, "|");
    }

    private String keyOf(Question.Daemon daemon) {
        return route() + daemon;
    }

    private String route() {
        return Stream.concat(
                        cluster.stream(),
                        ROUTES.stream().map(name -> caller.variable(name).orElse("")))
                .toList()
                .toString();
    }

    private Map<String, String> variables() {
        var variables = new LinkedHashMap<>(caller.environment());
        variables.keySet().removeIf(name -> RESHAPES.matcher(name).matches());
        variables.put("SLURM_TIME_FORMAT", "%s");
        // Otherwise a long list of an array's tasks is cut short.
        variables.put("SLURM_BITSTR_LEN", "0");
        cluster.ifPresent(name -> variables.put("SLURM_CLUSTERS", name));
        return variables;
    }
}
