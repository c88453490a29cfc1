package berth.site.importing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.model.Partition;
import berth.model.Problem;
import berth.model.Site;
import berth.model.TimeLimit;
import berth.site.SiteFile;
import berth.site.writing.SiteText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlurmImportTest {
    private static final Path CENTRE =
            Path.of("src/test/resources/slurm-conf/slurm.conf").toAbsolutePath();
    private static final String PLAIN = """
            ClusterName=c
            DefMemPerCPU=500
            NodeName=DEFAULT Sockets=2 CoresPerSocket=4 RealMemory=9000
            NodeName=n[1-3] Gres=gpu:t4:2 Features=a,b
            NodeName=big CPUs=64 CoresPerSocket=16 ThreadsPerCore=2
            NodeSet=set Feature=a
            PartitionName=p Nodes=set MaxTime=1-0
            PartitionName=q Nodes=n1,big Default=YES PriorityTier=2
            """;

    @Test
    void aCentresNodesAreRead() {
        Site site = SlurmImport.of(CENTRE, Optional.empty()).site();

        assertThat(SiteText.of(site)).contains("""
                names = "rack1n[01-03],rack2n[01-03]"
                cpus = 64
                sockets = 2
                threads_per_core = 2
                memory = "250G"
                features = ["epyc"]
                weight = 10
                """, """
                names = "mem[1-2]"
                cpus = 32
                sockets = 2
                memory = "1000000M"
                scratch = "800000M"
                """, """
                gpus = { a100 = 2, "1g.5gb" = 7 }
                shards_per_gpu = 4
                features = ["gpu", "nvlink"]
                """, """
                gpus = 4
                gpu_type = "mi250"
                gpu_vendor = "amd"
                """);
    }

    @Test
    void aCentresPartitionsAndPolicyAreRead() {
        Site site = SlurmImport.of(CENTRE, Optional.empty()).site();

        assertThat(site.name()).isEqualTo("fjord");
        assertThat(site.partitions()).extracting(Partition::name).containsExactly("cpu", "gpu", "scavenger");
        assertThat(site.defaultPartition().nodes()).hasSize(8).contains("mem2");
        assertThat(site.partition("scavenger").orElseThrow())
                .returns(11, partition -> partition.nodes().size())
                .returns(Partition.Preemption.CANCEL, Partition::preemption)
                .returns(TimeLimit.UNLIMITED, Partition::maxTime);
        assertThat(SiteText.of(site))
                .contains(
                        "fair_share = 50000", "half_life = \"14-00:00:00\"", "default_memory_per_cpu = \"2000M\"", """
                nodes = "a[1-2],m1"
                max_time = "2-00:00:00"
                default_time = "00:30:00"
                max_nodes = 2
                tier = 5
                default_memory_per_gpu = "16000M"
                default_cpus_per_gpu = 4
                """);
    }

    @Test
    void whatIsLeftOutIsNamedButNoSecretIsShown() {
        SlurmImport imported = SlurmImport.of(CENTRE, Optional.empty());

        assertThat(String.join("\n", imported.notes()))
                .contains(
                        "the included file /etc/slurm/burst.conf",
                        "new[1-8]: their state is FUTURE",
                        "the state of mem[1-2]",
                        "nvme",
                        "AllowGroups",
                        "the partition later",
                        "Slurm's database",
                        "JobSubmitPlugins, Licenses, PriorityWeightJobSize: berth has no such setting",
                        "AccountingStoragePass");
        assertThat(imported.text()).contains("# left out accounts, QOS").doesNotContain("hunter2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ClusterName=c                            | has no NodeName line
            ;NodeName=a CPUs                         | line 2: "CPUs" is not Key=value
            NodeName=a Reason="open                  | line 1: "Reason="open" is not Key=value
            NodeName=a\u00A0CPUs=2                   | line 1: it holds a typographic quote or a no-break space
            NodeName=a \\;  RealMemory=64G           | line 1: RealMemory=64G is not a whole number
            NodeName=a;NodeName=a                    | line 2: the node a is described twice
            NodeName=a[3-1]                          | line 1:
            NodeName=a Sockets=4000 CoresPerSocket=4 | 4096 CPUs at most
            NodeName=a;PartitionName=p Nodes=a MaxTime=2h | line 2: MaxTime=2h is not a time
            Include slurm.conf                       | does a file include itself?
            """)
    void aFaultNamesItsLine(String lines, String message) {
        assertThatThrownBy(() -> imported(lines.replace(';', '\n')))
                .isInstanceOf(Problem.class)
                .hasMessageContaining(message);
    }

    @Property(seed = "1", tries = 200)
    void howItIsTypedDoesNotMatter(@ForAll long seed) throws IOException {
        var random = new Random(seed);
        Function<List<String>, String> anyOf = choices -> choices.get(random.nextInt(choices.size()));
        String keys = Pattern.compile("(\\w+)=")
                .matcher(PLAIN)
                .replaceAll(key -> anyOf.apply(List.of(
                                key.group(1),
                                key.group(1).toLowerCase(Locale.ROOT),
                                key.group(1).toUpperCase(Locale.ROOT)))
                        + "\0");
        String typed = Pattern.compile("[ \n\0]")
                .matcher(keys)
                .replaceAll(gap -> Matcher.quoteReplacement(anyOf.apply(
                        switch (gap.group()) {
                            case " " -> List.of(" ", "\t ", " \\\n ", " \\  \n\t", " \\ # note\n");
                            case "\n" -> List.of("\n", " # NodeName=x\n", "\n\n  ", "\n#\n");
                            default -> List.of("=", " = ", "= ");
                        })));
        String saved =
                anyOf.apply(List.of("", "\uFEFF")) + typed.replace("\n", anyOf.apply(List.of("\n", "\r\n", "\r")));

        assertThat(imported(saved).site()).isEqualTo(imported(PLAIN).site());
    }

    @Property(seed = "2", tries = 400)
    void anyConfigurationIsRefusedOrGivesAFileThatSaysTheSame(@ForAll("configurations") String conf)
            throws IOException {
        SlurmImport imported;
        try {
            imported = imported(conf);
        } catch (Problem refusal) {
            assertThat(refusal).hasMessageContaining("slurm.conf");
            return;
        }
        assertThat(SiteText.of(withFile("site.toml", imported.text(), SiteFile::read)))
                .isEqualTo(SiteText.of(imported.site()));
    }

    @Property(seed = "3", tries = 300)
    void aDamagedFileNeverCrashes(@ForAll @IntRange(max = 250) int place, @ForAll("damage") String damage)
            throws IOException {
        int at = Math.min(place, PLAIN.length() - 1);
        anyConfigurationIsRefusedOrGivesAFileThatSaysTheSame(PLAIN.substring(0, at) + damage + PLAIN.substring(at + 1));
    }

    @Provide
    Arbitrary<String> damage() {
        return Arbitraries.strings().withChars("=\"\\#[],-: \n09x\u00E9\u001B").ofMaxLength(3);
    }

    @Provide
    Arbitrary<String> configurations() {
        Arbitrary<String> counts = Arbitraries.of("0", "1", "2", "3", "8", "16", "48", "70000");
        Arbitrary<String> node = settings(
                counts,
                "CPUs Boards Sockets CoresPerSocket ThreadsPerCore RealMemory TmpDisk Weight Gres=gpu: Gres=gpu:x:2,shard: Gres=gpu:1,gpu:y:");
        Arbitrary<String> partition = settings(
                counts,
                "MaxTime DefaultTime MaxNodes Priority PriorityTier GraceTime DefMemPerCPU DefCpuPerGPU Default");
        Arbitrary<String> general = settings(
                counts,
                "KillWait FirstJobId MaxArraySize DefMemPerCPU PriorityMaxAge PriorityDecayHalfLife PriorityWeightAge");
        return Combinators.combine(general, node, node, partition, partition).as("""
                PriorityType=priority/multifactor %s
                NodeName=DEFAULT %s
                NodeName=n[8-11] %s
                PartitionName=a Nodes=n[9-12] %s
                PartitionName=b Nodes=ALL %s"""::formatted);
    }

    private static Arbitrary<String> settings(Arbitrary<String> values, String keys) {
        return Combinators.combine(Arbitraries.of(keys.split(" ")), values)
                .as((key, value) -> key + (key.contains("=") ? "" : "=") + value)
                .list()
                .ofMaxSize(4)
                .map(all -> String.join(" ", all));
    }

    private static SlurmImport imported(String conf) throws IOException {
        return withFile("slurm.conf", conf, file -> SlurmImport.of(file, Optional.empty()));
    }

    /** Properties cannot have JUnit's temporary folders. */
    private static <T> T withFile(String name, String text, Function<Path, T> reader) throws IOException {
        Path folder = Files.createTempDirectory("berth-test");
        try {
            return reader.apply(Files.writeString(folder.resolve(name), text));
        } finally {
            Files.deleteIfExists(folder.resolve(name));
            Files.delete(folder);
        }
    }
}
