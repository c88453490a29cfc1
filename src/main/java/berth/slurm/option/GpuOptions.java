package berth.slurm.option;

import static java.util.Objects.requireNonNullElse;

import berth.model.Gpus;
import berth.model.Problem;
import berth.model.Text;
import berth.slurm.Counts;
import berth.slurm.Denial;
import berth.slurm.ValueHelp;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The options that count GPUs and shards. A count of zero is kept: it tells a step to take none. */
public final class GpuOptions {
    private static final Pattern GRES = Pattern.compile("(?:gres[:/])?(gpu|shard)(?::(.*))?");
    private static final Pattern AMOUNT = Pattern.compile("(?:([^:]+):)?(\\d{1,6})|([^:\\d-][^:]*)");
    private static final Pattern TRES = Pattern.compile("cpu[=:](.*)|gres[/:]gpu[=:](.*)");

    private GpuOptions() {}

    /** As in Slurm, {@code --gres} wins over {@code --gpus-per-node}, in either order. */
    public static Optional<Gpus> perNode(Arguments options) {
        return byGres(options).or(() -> counted(options, "gpus-per-node"));
    }

    public static Optional<Gpus> inAll(Arguments options) {
        return counted(options, "gpus");
    }

    public static Optional<Gpus> perTask(Arguments options) {
        return counted(options, "gpus-per-task")
                .or(() -> options.optionalValue(
                        "tres-per-task", text -> tres(text, 2).map(GpuOptions::list)));
    }

    public static Optional<Gpus> shards(Arguments options) {
        return options.optionalValue("gres", text -> gres(text, "shard"));
    }

    static Optional<Gpus> byGres(Arguments options) {
        return options.optionalValue(
                "gres", text -> text.equalsIgnoreCase("none") ? Optional.of(new Gpus(0, null)) : gres(text, "gpu"));
    }

    static Optional<Gpus> counted(Arguments options, String name) {
        return options.name(name, GpuOptions::list);
    }

    /** The "cpu=N" of {@code --tres-per-task}. */
    static Optional<Integer> cpusPerTask(Arguments options) {
        return options.optionalValue(
                "tres-per-task", text -> tres(text, 1).map(count -> Counts.positive("--tres-per-task", count)));
    }

    /** At once, since an sbatch that is only asked this would wait for a script. */
    static void answerHelp(String gres) {
        if (gres.equalsIgnoreCase("help") || gres.equalsIgnoreCase("list")) {
            throw new ValueHelp(
                    "Valid gres options are:\ngpu[[:type]:count]\nshard[[:type]:count]\n`scontrol show nodes` lists the types",
                    0);
        }
    }

    /** All must name the same type, or all none. */
    static void checkTypes(List<Gpus> counts) {
        List<Optional<String>> types = counts.stream()
                .map(gpus -> Optional.ofNullable(gpus.type()))
                .distinct()
                .toList();
        if (types.size() > 1) {
            throw new Problem(
                    types.contains(Optional.<String>empty())
                            ? "Invalid GRES specification (with and without type identification)\n"
                                    + "name the type in every count of GPUs, or in none"
                            : Denial.GRES + "\nberth gives a job GPUs of one type; name one, or none");
        }
    }

    /** Slurm's line on how counts disagree, then its general one. */
    static Problem disagreement(String slurms) {
        return new Problem(slurms + "\n" + Denial.GRES);
    }

    static Problem invalid(String explanation) {
        return new Problem(Denial.GRES + "\n" + Text.printable(explanation));
    }

    private static Optional<Gpus> gres(String text, String wanted) {
        if (text.equalsIgnoreCase("none")) {
            return Optional.empty();
        }
        var amounts = new ArrayList<Gpus>();
        for (String item : Text.split(text, ',')) {
            Matcher gres = GRES.matcher(item);
            if (!gres.matches()) {
                String explanation = "\"%s\" is not gpu, gpu:N, gpu:TYPE:N or shard:N".formatted(item);
                throw item.isEmpty() ? untrackable(explanation) : invalid(explanation);
            }
            if (gres.group(1).equals(wanted)) {
                amounts.add(amount(requireNonNullElse(gres.group(2), "1")));
            }
        }
        return amounts.isEmpty() ? Optional.empty() : Optional.of(lastOf(amounts));
    }

    private static Gpus list(String text) {
        return lastOf(Text.split(text, ',').stream().map(GpuOptions::amount).toList());
    }

    /** Of counts of one type, the last wins. */
    private static Gpus lastOf(List<Gpus> counts) {
        checkTypes(counts);
        return counts.getLast();
    }

    private static Gpus amount(String text) {
        Matcher amount = AMOUNT.matcher(text);
        if (!amount.matches()) {
            String explanation = "\"%s\" is not a number of GPUs, such as 2 or a100:2".formatted(text);
            throw text.matches("\\d[^:]*") ? untrackable(explanation) : invalid(explanation);
        }
        return amount.group(3) != null
                ? new Gpus(1, amount.group(3))
                : new Gpus(Integer.parseInt(amount.group(2)), amount.group(1));
    }

    /** The amount in one of {@link #TRES}'s groups, from a list such as "cpu=4,gres/gpu:a100=2". */
    private static Optional<String> tres(String text, int group) {
        Optional<String> amount = Optional.empty();
        for (String item : Text.split(text, ',')) {
            Matcher tres = TRES.matcher(item);
            if (!tres.matches()) {
                throw untrackable("\"%s\" is not cpu=N, gres/gpu=N or gres/gpu:TYPE=N".formatted(item));
            }
            if (tres.group(group) != null) {
                amount = Optional.of(tres.group(group).replace('=', ':'));
            }
        }
        return amount;
    }

    private static Denial untrackable(String explanation) {
        return new Denial("Invalid Trackable RESource (TRES) specification", Text.printable(explanation));
    }
}
