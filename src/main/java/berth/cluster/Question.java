package berth.cluster;

import java.time.Duration;
import java.util.List;

/**
 * One of Slurm's commands that changes nothing, and how often it may be run.
 *
 * @param interval the same words are not put to Slurm again within it, by this process or another of the user's
 * @param mustBeNew whether to wait out the interval, where otherwise the last answer would do
 * @param patience after which it counts as unanswered
 */
public record Question(List<String> words, Duration interval, boolean mustBeNew, Duration patience) {
    static final Duration FOR_LOAD = Duration.ofSeconds(10);
    private static final Duration FOR_SETTINGS = Duration.ofMinutes(1);

    /** Every submit reads the accounts' limits, and can do without them. */
    private static final Duration PATIENCE_FOR_LIMITS = Duration.ofSeconds(5);

    /** Who answers. Either may be down while the other is up. */
    enum Daemon {
        CONTROLLER("Slurm's controller", Duration.ofSeconds(30)),
        ACCOUNTS("Slurm's accounting", Duration.ofSeconds(10));

        final String title;
        private final Duration patience;

        Daemon(String title, Duration patience) {
            this.title = title;
            this.patience = patience;
        }

        private static Daemon of(List<String> words) {
            return words.getFirst().startsWith("sacct") ? ACCOUNTS : CONTROLLER;
        }
    }

    public Question {
        words = List.copyOf(words);
    }

    private Question(List<String> words, Duration interval, boolean mustBeNew) {
        this(words, interval, mustBeNew, Daemon.of(words).patience);
    }

    /** For a few named jobs. It costs Slurm little, and the user may just have changed them. */
    public static Question aboutJobs(List<String> words) {
        return new Question(words, Duration.ofSeconds(1), true);
    }

    /** For what changes all the time and is long: the nodes' use, the queue, a user's history. */
    public static Question aboutLoad(List<String> words) {
        return new Question(words, FOR_LOAD, false);
    }

    /** For what is over, and may be long. */
    public static Question aboutHistory(List<String> words) {
        return new Question(words, FOR_SETTINGS, false).withPatience(Duration.ofSeconds(30));
    }

    /** For what an administrator sets: the configuration, partitions, accounts and limits. */
    public static Question aboutSettings(List<String> words) {
        Question question = new Question(words, FOR_SETTINGS, false);
        return question.daemon() == Daemon.ACCOUNTS ? question.withPatience(PATIENCE_FOR_LIMITS) : question;
    }

    public Question withPatience(Duration other) {
        return new Question(words, interval, mustBeNew, other);
    }

    Daemon daemon() {
        return Daemon.of(words);
    }

    /** Whether its answer is out of date once a job has been submitted or cancelled. */
    boolean isChangedByJobs() {
        return interval.compareTo(FOR_SETTINGS) < 0;
    }
}
