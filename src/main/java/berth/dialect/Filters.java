package berth.dialect;

import berth.model.Backdrop;
import berth.model.Job;
import berth.model.Text;
import berth.model.User;
import berth.os.Users;
import berth.slurm.JobRefs;
import berth.slurm.option.Arguments;
import berth.slurm.option.BadOption;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the lists by which the commands choose jobs: users, names and ids. */
public final class Filters {
    private Filters() {}

    /** The ids of the users named, leaving out those that do not exist. */
    public static Set<Long> uids(Call call, List<String> names, Consumer<String> unknown) {
        List<User> known =
                call.engine().site().simulated() ? List.of(call.user(), Backdrop.USER) : List.of(call.user());
        var uids = new HashSet<Long>();
        for (String name : names) {
            Optional<Long> uid = known.stream()
                    .filter(user -> user.name().equals(name))
                    .map(User::uid)
                    .findFirst()
                    .or(() -> Users.uid(name));
            uid.ifPresentOrElse(uids::add, () -> unknown.accept(Text.printable(name)));
        }
        return uids;
    }

    /** Every item of an option whose repeats add up. */
    public static List<String> items(Arguments arguments, String option) {
        return arguments.values(option).stream()
                .flatMap(list -> Text.words(list, ',').stream())
                .toList();
    }

    /** Tests whether a text is one of these, in any case. */
    public static Predicate<@Nullable String> among(Collection<String> names) {
        var set = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        set.addAll(names);
        return text -> text != null && set.contains(text);
    }

    /** The whole values count as well as their items, since a name may itself hold commas. */
    public static Predicate<Job> having(List<String> values, Function<Job, @Nullable String> fact) {
        Predicate<@Nullable String> wanted = among(values.stream()
                .flatMap(value -> Stream.concat(Stream.of(value), Text.words(value, ',').stream()))
                .toList());
        return job -> wanted.test(fact.apply(job));
    }

    public static List<String> jobItems(String list) {
        return JobRefs.split(list).stream().filter(item -> !item.isEmpty()).toList();
    }

    /** A job, some of an array's tasks, or a step of either. */
    public static Optional<JobRefs.WithStep> reference(String text) {
        return JobRefs.parseWithStep(text).filter(ref -> ref.job().id().number() > 0);
    }

    /** Reads the lists of jobs and steps that sacct and sstat take. */
    public static List<JobRefs.WithStep> references(List<String> lists) {
        return lists.stream()
                .flatMap(list -> jobItems(list).stream())
                .map(text -> reference(text).orElseThrow(() -> {
                    String job = Text.split(text, '.').getFirst();
                    return BadOption.fatal(
                            reference(job).isPresent()
                                    ? "Bad step specified: " + job
                                    : "Bad job/step specified: " + Text.printable(text));
                }))
                .toList();
    }
}
