package berth.web.compose;

import static java.util.Objects.requireNonNullElse;

import berth.advice.check.Given;
import berth.advice.check.Subject;
import berth.engine.Layout;
import berth.model.Account;
import berth.model.Device;
import berth.model.Features;
import berth.model.Gpus;
import berth.model.Node;
import berth.model.Partition;
import berth.model.Site;
import berth.model.Text;
import berth.model.TimeLimit;
import berth.slurm.Times;
import berth.view.Html;
import berth.web.Widgets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The form, as the script has filled it in. It offers only what the chosen partition has. A value of the script's that
 * is not on offer is shown all the same, and it is for the check to say what is wrong with it.
 */
final class Fields {
    private static final List<Integer> MINUTES = List.of(10, 30, 60, 120, 240, 480, 720, 1440, 2880, 4320, 10_080);
    private static final Pattern ALL_OF = Pattern.compile("([\\w.-]+(&[\\w.-]+)*)?");

    private record Choice(String value, String label) {}

    private final Subject subject;
    private final Edits edits;
    private final Optional<Site> site;
    private final List<Partition> partitions;
    private final List<Node> nodes;

    Fields(Subject subject) {
        this.subject = subject;
        this.edits = new Edits(subject);
        this.site = subject.layout().map(Layout::site);
        this.partitions = site.map(known -> {
                    List<Partition> named = subject.options().list("partition").stream()
                            .flatMap(name -> known.partition(name).stream())
                            .toList();
                    return named.isEmpty() ? List.of(known.defaultPartition()) : named;
                })
                .orElse(List.of());
        this.nodes = partitions.stream()
                .flatMap(partition -> site.orElseThrow().nodesOf(partition).stream())
                .toList();
    }

    Html markup() {
        int mostNodes = partitions.stream()
                .mapToInt(partition ->
                        Math.min(partition.nodes().size(), requireNonNullElse(partition.maxNodes(), Integer.MAX_VALUE)))
                .max()
                .orElse(1);
        int mostCpus = nodes.stream().mapToInt(Node::cpuCount).max().orElse(1);
        return Html.of(
                "<div id=\"fields\">%s</div>",
                Html.all(List.of(
                        text("job-name", "Name", "wide", ""),
                        select("partition", "Partition", "wide", given("partition"), partitions()),
                        select("account", "Account", "wide", given("account"), accounts()),
                        select(Edits.GPU_TYPE, "GPU type", "", type(), types()),
                        select(
                                Edits.GPU_COUNT,
                                gpuLabel(),
                                "",
                                edits.gpus().map(gpus -> "" + gpus.count()).orElse(""),
                                gpuCounts(mostNodes)),
                        select("nodes", "Nodes", "", given("nodes"), counts("Default", mostNodes > 1 ? mostNodes : 0)),
                        select(
                                "cpus-per-task",
                                "CPUs per task",
                                "",
                                given("cpus-per-task"),
                                counts("Default", mostCpus)),
                        text(
                                "mem",
                                "Memory per node",
                                "",
                                nodes.stream()
                                        .map(node -> node.memory().mebibytes())
                                        .max(Long::compare)
                                        .map(most -> "up to " + (most < 1024 ? most + "M" : (most >> 10) + "G"))
                                        .orElse("")),
                        select("time", "Time limit", "", time(), times()),
                        features())));
    }

    private String given(String option) {
        return subject.lastGiven(option).map(Given::value).orElse("");
    }

    private List<Choice> partitions() {
        return site.map(known -> Stream.concat(
                                Stream.of(new Choice(
                                        "",
                                        "Default (" + known.defaultPartition().name() + ")")),
                                known.openPartitions().stream()
                                        .filter(_ -> known.partitions().size() > 1)
                                        .map(partition -> new Choice(
                                                partition.name(),
                                                partition.name()
                                                        + partition
                                                                .maxTime()
                                                                .duration()
                                                                .map(most -> ", up to " + words(most))
                                                                .orElse(""))))
                        .toList())
                .orElse(List.of());
    }

    private List<Choice> accounts() {
        return choices(
                "Default",
                subject.layout().stream()
                        .flatMap(layout -> layout.site().policy().accounts().stream()
                                .filter(account -> account.admits(layout.user()))
                                .map(Account::name)));
    }

    private String type() {
        return edits.gpus().map(Gpus::type).orElse("");
    }

    private List<Choice> types() {
        return choices(
                "Any",
                nodes.stream()
                        .flatMap(node -> node.devices().stream())
                        .flatMap(device -> Stream.ofNullable(device.type()))
                        .distinct()
                        .sorted());
    }

    private List<Device> devicesOfType(Node node) {
        return node.devices().stream()
                .filter(device -> device.isOfType(type().isEmpty() ? null : type()))
                .toList();
    }

    private String gpuLabel() {
        return switch (edits.gpuOption()) {
            case "gpus" -> "GPUs in all";
            case "gpus-per-task" -> "GPUs per task";
            default -> "GPUs per node";
        };
    }

    private List<Choice> gpuCounts(int mostNodes) {
        int onANode = nodes.stream()
                .mapToInt(node -> devicesOfType(node).size())
                .max()
                .orElse(0);
        return counts("None", edits.gpuOption().equals("gpus") ? onANode * mostNodes : onANode);
    }

    /** Each up to 8, and then by doubling. */
    private static List<Choice> counts(String unsaid, int most) {
        return choices(
                unsaid,
                IntStream.concat(
                                IntStream.iterate(1, count -> count < most, count -> count < 8 ? count + 1 : 2 * count),
                                IntStream.of(most))
                        .filter(count -> count > 0)
                        .mapToObj(Integer::toString));
    }

    /** In one spelling, so that the script's "60" is the form's one hour. */
    private String time() {
        return Times.tryParseLimit(given("time"))
                .map(limit -> Times.limit(limit, Times::full))
                .orElse(given("time"));
    }

    private List<Choice> times() {
        TimeLimit longest = partitions.stream()
                .map(Partition::maxTime)
                .reduce((one, other) -> one.exceeds(other) ? one : other)
                .orElse(TimeLimit.UNLIMITED);
        return Stream.concat(
                        Stream.of(new Choice("", "Default")),
                        Stream.concat(MINUTES.stream().map(TimeLimit::new).filter(longest::exceeds), Stream.of(longest))
                                .flatMap(limit -> limit.duration().stream())
                                .map(time -> new Choice(Times.full(time), words(time))))
                .toList();
    }

    /** Boxes can only say "all of these", so any other constraint is shown as its text. */
    private Html features() {
        String constraint = given("constraint");
        if (!ALL_OF.matcher(constraint).matches()) {
            return text("constraint", "Features", "wide", "");
        }
        List<String> chosen = Text.words(constraint, '&');
        List<Node> fitting = nodes.stream()
                .filter(node -> edits.gpus().isEmpty() || !devicesOfType(node).isEmpty())
                .toList();
        List<String> offered = Stream.of(
                        fitting.stream()
                                .flatMap(node -> node.features().stream())
                                .sorted()
                                .toList(),
                        edits.gpus().isEmpty()
                                ? List.<String>of()
                                : distinguishing(fitting.stream()
                                        .flatMap(node -> devicesOfType(node).stream())
                                        .toList()),
                        chosen)
                .flatMap(List::stream)
                .distinct()
                .toList();
        if (offered.isEmpty()) {
            return Html.when(
                    edits.gpus().isPresent() && !fitting.isEmpty(),
                    () -> Html.of("<p class=\"remark wide\">These GPUs all have the same features.</p>"));
        }
        return Html.of(
                "<fieldset id=\"features\" class=\"wide\"><legend>Features</legend>%s</fieldset>",
                Html.each(
                        offered,
                        feature -> Html.of(
                                "<label><input type=\"checkbox\" data-field=\"constraint\" value=\"%s\"%s>%s</label>",
                                feature, chosen.contains(feature) ? " checked" : "", feature)));
    }

    /** A feature that every one of the devices has would choose nothing. */
    private static List<String> distinguishing(List<Device> devices) {
        return Features.of(devices).stream()
                .filter(feature -> !devices.stream().allMatch(device -> Features.has(device, feature)))
                .toList();
    }

    private static List<Choice> choices(String unsaid, Stream<String> values) {
        return Stream.concat(Stream.of(new Choice("", unsaid)), values.map(value -> new Choice(value, value)))
                .toList();
    }

    private static String words(Duration time) {
        long minutes = time.toMinutes();
        if (minutes % 60 != 0) {
            return Text.count(minutes, "minute");
        }
        return minutes % 1440 == 0 ? Text.count(time.toDays(), "day") : Text.count(time.toHours(), "hour");
    }

    private Html text(String option, String label, String look, String hint) {
        return Html.of("""
                <label id="for-%s" class="field %s"><span>%s</span>\
                <input data-field="%s" value="%s" placeholder="%s" autocomplete="off" spellcheck="false"></label>""", option, look, label, option, given(option), hint);
    }

    /** Left out where there is nothing to choose. */
    private static Html select(String field, String label, String look, String chosen, List<Choice> offered) {
        List<Choice> all = chosen.isEmpty() || offered.stream().anyMatch(choice -> choice.value.equals(chosen))
                ? offered
                : Stream.concat(offered.stream(), Stream.of(new Choice(chosen, chosen + " (from the script)")))
                        .toList();
        return Html.when(
                all.size() > 1,
                () -> Html.of(
                        "<label id=\"for-%s\" class=\"field %s\"><span>%s</span><select data-field=\"%s\">%s</select></label>",
                        field,
                        look,
                        label,
                        field,
                        Html.each(all, choice -> Widgets.option(choice.value, choice.label, chosen))));
    }
}
