package berth.cluster.layout;

import berth.cluster.Answer;
import berth.cluster.Question;
import berth.cluster.Slurm;
import berth.engine.Layout;
import berth.model.Device;
import berth.model.Installation;
import berth.model.Node;
import berth.model.Problem;
import berth.model.Site;
import berth.site.importing.SlurmImport;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Function;

/**
 * Asks five questions together, and then three of the database if the cluster has one, however large it is. Only the
 * configuration, the nodes and the partitions must be answered.
 */
public record ClusterReader(Slurm slurm) {
    /** A drain may be lifted at any time, so the nodes are asked for as often as their load. */
    public static final Question NODES = Question.aboutLoad(show("nodes"));

    private static final Question PARTITIONS = Question.aboutSettings(show("partitions"));
    private static final Question RESERVATIONS = Question.aboutLoad(show("reservations"));
    private static final Question CONFIGURATION = Question.aboutSettings(List.of("scontrol", "show", "config"));
    private static final Question IDENTITY = Question.aboutSettings(List.of("id"));

    /** For a caller that has questions of its own to ask in the same round. */
    public static final List<Question> QUESTIONS = List.of(CONFIGURATION, IDENTITY, NODES, PARTITIONS, RESERVATIONS);

    /** Throws {@link Unreachable} if the controller is silent, and a {@link Problem} if its answers make no site. */
    public Layout read() {
        List<Answer> answers = slurm.look(QUESTIONS);
        Function<Question, Answer> to = question -> answers.get(QUESTIONS.indexOf(question));
        var configuration = new Configuration(to.apply(CONFIGURATION).text());
        Identity identity = Identity.read(to.apply(IDENTITY).text());
        List<Description> nodes = Description.all(to.apply(NODES).text(), "NodeName");
        if (nodes.isEmpty()) {
            throw new Problem("Slurm shows you no node; the site may keep them private");
        }
        List<PartitionDescription> partitions = Description.all(
                        to.apply(PARTITIONS).text(), "PartitionName")
                .stream()
                .map(PartitionDescription::new)
                .toList();
        if (partitions.isEmpty()) {
            throw new Problem("Slurm shows you no partition; the site may keep them private");
        }
        List<Description> reservations =
                Description.all(to.apply(RESERVATIONS).ifGiven().orElse(""), "ReservationName");
        Database database = configuration.hasAccounting()
                ? Database.read(
                        slurm.look(Database.questions(configuration.cluster(), identity.user())),
                        configuration,
                        identity.user())
                : Database.UNKNOWN;
        Instant taken = to.apply(NODES).taken();
        return new Layout(
                taken,
                site(configuration, nodes, partitions, identity, database),
                UpkeepReader.read(nodes, reservations, identity, taken),
                identity.user());
    }

    public OptionalInt queueCapacity() {
        return new Configuration(slurm.look(CONFIGURATION).ifGiven().orElse("")).queueCapacity();
    }

    private static Site site(
            Configuration configuration,
            List<Description> nodes,
            List<PartitionDescription> partitions,
            Identity identity,
            Database database) {
        var lines = new ArrayList<Map<String, String>>();
        lines.add(configuration.line());
        lines.addAll(NodeLines.of(nodes));
        partitions.forEach(partition -> lines.add(partition.line()));
        SlurmImport imported = SlurmImport.of(lines);
        Site site = imported.site();
        return site.with()
                .simulated(false)
                .nodes(site.nodes().stream().map(ClusterReader::withRealIds).toList())
                .partitions(site.partitions().stream()
                        .map(partition -> partitions.stream()
                                .filter(described -> described.name().equals(partition.name()))
                                .findFirst()
                                .map(described -> described.complete(partition, identity, database))
                                .orElse(partition))
                        .toList())
                .policy(
                        database.isKnown()
                                ? site.policy()
                                        .withAccounts(database.accounts())
                                        .withQos(database.qos())
                                : site.policy())
                .notes(
                        configuration.hasAccounting() && !database.isKnown()
                                ? List.of(
                                        "Slurm's accounting did not answer, so accounts, QOS and their limits are not known")
                                : List.of())
                .slurm(new Installation(
                        configuration.release(),
                        configuration.filtersJobs(),
                        configuration.hidesJobs(),
                        configuration.servesMpi(),
                        database.isKnown(),
                        imported.notes()))
                .build();
    }

    /** Slurm tells no serial numbers, so a device goes by its node and its index. */
    private static Node withRealIds(Node node) {
        var devices = new ArrayList<Device>();
        for (Device device : node.devices()) {
            devices.add(device.withId(node.name() + ":" + device.index()));
        }
        return devices.isEmpty() ? node : node.withDevices(devices);
    }

    /** {@code --all} adds the hidden partitions and their nodes, and {@code --details} the GPUs in use. */
    private static List<String> show(String what) {
        return List.of("scontrol", "--all", "--details", "--oneliner", "show", what);
    }
}
