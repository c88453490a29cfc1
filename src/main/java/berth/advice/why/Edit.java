package berth.advice.why;

import static java.util.stream.Collectors.joining;

import berth.model.Constraint;
import berth.model.Partition;
import berth.model.Placement;
import berth.model.Queueing;
import berth.model.Request;
import berth.model.Resources;
import berth.model.Text;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One change to a waiting job.
 *
 * @param topic what it changes; two edits of one topic do not go together
 * @param size how much it gives up, from 0 to 1
 * @param option for sbatch, as a shell takes it; null if there is none to add
 * @param dropped the option that goes, if any
 * @param field for {@code scontrol update}, which must then do just what {@code change} does; null if none can
 * @param caveat what the user should know before making it
 */
@RecordBuilder
record Edit(
        Topic topic,
        double size,
        @Nullable String option,
        @Nullable String dropped,
        @Nullable String field,
        UnaryOperator<Request> change,
        @Nullable String caveat)
        implements EditBuilder.With {
    enum Topic {
        HOLD,
        DEPENDENCY,
        BEGIN,
        THROTTLE,
        NICE,
        TIME,
        GPUS,
        CPUS,
        TASKS,
        MEMORY,
        NODES,
        EXCLUSIVE,
        NODE_LIST,
        CONSTRAINT,
        RESERVATION,
        PARTITION,
        QOS
    }

    /** Gives sbatch's option and scontrol's field the same value. */
    static Edit setting(
            Topic topic,
            double size,
            String option,
            @Nullable String field,
            Object value,
            UnaryOperator<Request> change) {
        String word = Text.shellQuoted(value.toString());
        return new Edit(
                topic, size, option + "=" + word, null, field == null ? null : field + "=" + word, change, null);
    }

    static Edit dropping(Topic topic, double size, String option, String field, UnaryOperator<Request> change) {
        return new Edit(topic, size, null, option, field, change, null);
    }

    static Edit partition(Partition partition) {
        return setting(
                Topic.PARTITION,
                0.3,
                "--partition",
                "Partition",
                partition.name(),
                request -> request.withPartitions(List.of(partition.name())));
    }

    static Edit constraint(Constraint constraint) {
        return setting(
                Topic.CONSTRAINT,
                0.5,
                "--constraint",
                "Features",
                constraint.text(),
                placement(placement -> placement.withConstraint(constraint)));
    }

    static UnaryOperator<Request> resources(UnaryOperator<Resources> change) {
        return request -> request.withResources(change.apply(request.resources()));
    }

    static UnaryOperator<Request> placement(UnaryOperator<Placement> change) {
        return request -> request.withPlacement(change.apply(request.placement()));
    }

    static UnaryOperator<Request> queueing(UnaryOperator<Queueing> change) {
        return request -> request.withQueueing(change.apply(request.queueing()));
    }

    static Request applied(List<Edit> edits, Request request) {
        Request edited = request;
        for (Edit edit : edits) {
            edited = edit.change.apply(edited);
        }
        return edited;
    }

    static String words(List<Edit> edits) {
        return edits.stream().map(Edit::words).collect(joining(" and ")).replace(" and with --", " --");
    }

    private String words() {
        if (topic == Topic.HOLD) {
            return "once released";
        }
        if (topic == Topic.THROTTLE) {
            return "without its array's limit";
        }
        return option == null
                ? "without " + dropped
                : "with " + option + (dropped == null ? "" : " in place of " + dropped);
    }
}
