package berth.site;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.model.Cap;
import berth.model.Device;
import berth.model.Limits;
import berth.model.Node;
import berth.model.Partition;
import berth.model.Problem;
import berth.model.Qos;
import berth.model.Site;
import berth.model.TimeLimit;
import berth.model.Variable;
import berth.os.Machine;
import berth.site.writing.SiteText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SiteFileTest {
    private static final String NODES = "version = 1;[[nodes]];names = 'n[1-2]';cpus = 4;memory = '8G';";

    @TempDir
    Path folder;

    @Test
    void theManualsExampleIsReadAsWindowsSavesIt() throws IOException {
        Matcher example = Pattern.compile("(?s)```toml\n(.*?)```")
                .matcher(Files.readString(Path.of("docs/reference/site-file.md")));
        assertThat(example.find()).isTrue();
        Site site = read("\uFEFF" + example.group(1).replace("\n", "\r\n"));
        assertThat(site.nodes())
                .hasSize(4)
                .allMatch(node -> node.describe().equals("32 CPUs, 256G of memory and 4 GPUs (a100)"));
        var twoHours = new TimeLimit(120);
        assertThat(site.defaultPartition())
                .isEqualTo(Partition.of("short", List.of("gpu01", "gpu02"), true)
                        .withMaxTime(twoHours)
                        .withDefaultTime(twoHours));
    }

    @Test
    void everyKeyIsReadAndWrittenBack() throws IOException {
        String text = """
                version = 1
                name = "all"
                default_memory_per_cpu = "2G"
                kill_wait_seconds = 5
                first_job_id = 100
                max_array_size = 11
                mail_program = "/opt/my \\"mail\\""
                prolog = "/opt/before"
                epilog = "/opt/after"
                prolog_epilog_timeout_seconds = 9

                [priority]
                age = 1
                fair_share = 2
                partition = 3
                qos = 4
                max_age = "1-00:00:00"
                half_life = "00:00:00"
                gpu_cost = 5

                [idle_gpus]
                warn_after_seconds = 600
                cancel_after_seconds = 3600

                [[gpu_types]]
                name = "1g.5gb"
                vendor = "nvidia"
                memory = "4864M"
                capability = "8.0"
                tiles = 2
                features = ["slice"]

                [[nodes]]
                names = "n[1-2]"
                cpus = 16
                sockets = 2
                threads_per_core = 2
                memory = "64G"
                gpus = { mi250 = 1, "1g.5gb" = 2 }
                gpu_vendor = "amd"
                shards_per_gpu = 4
                features = ["fast", "cc8.0"]
                scratch = "1T"
                weight = 7

                [[partitions]]
                name = "p"
                nodes = "n2"
                default = true
                up = false
                max_time = "02:00:00"
                default_time = "00:10:00"
                max_nodes = 1
                tier = 2
                priority = 3
                preemption = "cancel"
                grace_seconds = 60
                beyond_limits = true
                exclusive = true
                default_memory_per_cpu = "500M"
                default_memory_per_gpu = "8G"
                default_cpus_per_gpu = 4
                accounts = ["lab"]
                qos = ["quick"]

                [each_user]
                in_all = { gpus = 2, memory = "8G" }
                max_submitted = 5
                max_time = "01:00:00"

                [[users]]
                name = "ann"
                in_all = { jobs = 1, gpus = "unlimited" }
                max_submitted = "unlimited"
                max_time = "UNLIMITED"

                [[accounts]]
                name = "lab"
                shares = 3
                users = ["ann"]
                groups = ["domain users"]
                qos = ["quick", "normal"]
                in_all = { gpus = 4 }
                max_submitted = 50

                [[qos]]
                name = "quick"
                priority = 9
                max_time = "00:30:00"
                max_submitted_per_user = 8
                per_job = { nodes = 1 }
                per_user = { jobs = 2, cpus = 8, memory = "32G" }
                in_all = { gpus = 0 }
                """;
        Site site = read(text);

        assertThat(SiteText.of(site)).isEqualTo(text);
        Node node = site.nodes().getFirst();
        assertThat(node.cores().get(1).cpus()).containsExactly(2, 3);
        assertThat(node.devices()).extracting(Device::type).containsExactly("mi250", "1g.5gb", "1g.5gb");
        assertThat(node.devices()).extracting(Device::number).containsExactly(0, 0, 1);
        assertThat(site.policy().users().of("ann"))
                .isEqualTo(Limits.NONE.withInAll(new Cap(1L, null, null, null, 8192L)));
        assertThat(site.policy().qos()).extracting(Qos::name).containsExactly("normal", "quick");
        assertThat(site.policy().qos().getLast().perUser()).isEqualTo(new Cap(2L, 8L, null, null, 32_768L));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                                  | 1  | version is missing
            ;;version = 2                       | 3  | needs a newer berth
            version = 1                         | 1  | nodes is missing
            version = 1;;name = box             | 3  | this is not valid TOML
            version = 1;name = 'a';name = 'b';;# note;kill_wait_seconds = 1 | 3 | Duplicate key
            version = 1;name = “box”             | 2  | a typographic quote
            version = 1;[nodes]                 | 2  | must be written as [[nodes]]
            version = 1;nodes = [;{names = 'a', cpus = 0},;];name = 'x' | 2 | cpus must be a whole number from 1
            @gpu = 4;weight = 1                 | 6  | gpu is not a known key; did you mean gpus?
            @gpus = '4'                         | 6  | must be a whole number from 0 to 64
            @gpus = {a = 60, b = 5}             | 6  | adds up to 65
            @gpus = {1g.5gb = 7}                | 6  | "1g.5gb" = 7
            @gpu_type = 'a100'                  | 6  | is for nodes with GPUs
            @gpus = 1;gpu_vendor = 'arm'        | 7  | one of "nvidia", "intel", "amd", "gaudi"
            @sockets = 3                        | 4  | must be a multiple of 3
            @features = [;'a',;'b c',;];gpus = 1 | 6 | must be a list of single words
            @;[[nodes]];names = 'x';cpus = 1    | 7  | memory is missing
            @[[nodes]];cpus = 1;names = 'n2';memory = '1G'         | 8 | repeats the node n2
            @[[nodes]];names = 'x[1-99999]';cpus = 1;memory = '1G' | 7 | names at most
            @[[partitions]];name = 'p';nodes = 'n3'                | 8 | names n3, which is not among
            @[[partitions]];name = 'p';max_time = '1h'             | 8 | must be a time such as
            @[[partitions]];name = 'p';qos = ['x']                 | 8 | which no [[qos]] table has
            @[[partitions]];name = 'p';[[partitions]];name = 'P'   | 9 | repeats P
            @[[partitions]];name = 'p';default = true;[[partitions]];name = 'q';default = true | 11 | only one partition
            @[[qos]];name = 'q';[qos.per_user];jobs = 1;gpu = 2    | 10 | did you mean gpus?
            @[[gpu_types]];name = 'a100'                           | 7 | no [[nodes]] table has GPUs of that type
            @gpus = 1;gpu_type = 't4';[[gpu_types]];name = 'T4';capability = 7.5 | 10 | in quotes, such as "8.0"
            @[idle_gpus]                                           | 6 | or cancel_after_seconds must be in this table
            @[idle_gpus];warn_after_seconds = 9;cancel_after_seconds = 9 | 7 | would come too late
            version = 1;module_paths = ['a:b'];nodes = [{names='n',cpus=1,memory='1G'}] | 2 | with no colon
            @module_paths = ['~/modules']                          | 6 | with no colon, ~
            @[variables];PATH = '/bin'                             | 7 | set by berth itself
            @[variables];'a b' = 'c'                               | 7 | is not a variable's name
            @[variables];A = 1                                     | 7 | must be up to 4096 characters in quotes
            version = 1;folders = ['A'];variables.A = '';nodes = [{names='n',cpus=1,memory='1G'}] | 2 | [variables] sets too
            @[[background_jobs]];nodes = 'n3';time = '5'           | 7 | not among this site's nodes
            @[[background_jobs]];nodes = 'n1';time = 'infinite'    | 8 | so that it ends
            @[[background_jobs]];nodes = 'n1';time = '5';longest_time = '4' | 9 | shorter than time
            @[[background_jobs]];nodes = 'n1';time = '5';gpus = 1  | 9 | is more than n1 has
            @[[background_jobs]];nodes = 'n1';time = '5';partition = 'x' | 9 | which no [[partitions]] table has
            @[[drains]];nodes = 'n1';reason = 'a';[[drains]];nodes = 'n[1-2]' | 10 | repeats n1
            @[[reservations]];name = 'r';nodes = 'n1'              | 6 | time is missing
            @[each_user];gpus = 2                                  | 7 | the keys of this table are in_all
            @[[users]];name = 'a';[[users]];name = 'a'             | 9 | repeats a
            @[[users]];max_time = '1'                              | 6 | name is missing
            version = 1;prolog = 'x.sh';[[nodes]];names = 'n';cpus = 1;memory = '1G' | 2 | a program's full path
            @[priority];age = -1                                   | 7 | from 0 to
            """)
    void aFaultNamesItsLine(String lines, int line, String message) {
        assertThatThrownBy(() -> read(lines.replace("@", NODES).replace(';', '\n')))
                .isInstanceOf(Problem.class)
                .hasMessageContaining("site.toml, line " + line + ": ")
                .hasMessageContaining(message);
    }

    @Test
    void aFaultAmongAThousandTablesNamesItsLine() {
        String tables = IntStream.range(0, 1000)
                .mapToObj(n ->
                        "[[nodes]]\r\nnames = 'n%d'\r\ncpus = %d\r\nmemory = '1G'\r\n".formatted(n, n == 700 ? 0 : 8))
                .collect(joining());
        assertThatThrownBy(() -> read("version = 1\r\n" + tables)).hasMessageContaining("line 2804: cpus");
    }

    @Test
    void localSettingsAddToTheDiscoveredMachine() throws IOException {
        List<Device> gpus = List.of(Device.of("a", 0, "t4", Device.Maker.NVIDIA));
        Path file = folder.resolve("local.toml");
        assertThat(LocalSettings.read(file)
                        .site(Machine.THIS, gpus, List.of(), List.of())
                        .nodes()
                        .getFirst()
                        .shardsPerGpu())
                .isEqualTo(8);

        Files.writeString(
                file,
                "version = 1\nshards_per_gpu = 2\nfeatures = ['quiet']\n[[partitions]]\nname = 'night'\n[[qos]]\nname = 'low'");
        Site site = LocalSettings.read(file).site(Machine.THIS, gpus, List.of(), List.of());

        assertThat(site.simulated()).isFalse();
        assertThat(site.nodesOf(site.partition("night").orElseThrow()))
                .singleElement()
                .returns(2, Node::shardsPerGpu)
                .returns(List.of("quiet"), Node::features);
        assertThat(site.policy().qos("low")).isPresent();
    }

    @Test
    void relativePathsStartAtTheFileAndANodesModulesComeFirst() throws IOException {
        String top =
                "version = 1\nmodule_paths = ['core', '/opt/m']\nvariables = { A = '$B', B = { path = './data' } }\n";
        Site site = read(top + "nodes = [{ names = 'n', cpus = 1, memory = '1G', module_paths = ['x/../own'] }]");
        Site local = LocalSettings.read(Files.writeString(folder.resolve("local.toml"), top))
                .site(Machine.THIS);

        assertThat(site.modulePathsOn(site.nodes().getFirst()))
                .containsExactly(folder + "/own", folder + "/core", "/opt/m");
        assertThat(site.variables()).extracting(Variable::value).containsExactly("$B", folder + "/data");
        assertThat(local).returns(site.modulePaths(), Site::modulePaths).returns(site.variables(), Site::variables);
    }

    private Site read(String text) throws IOException {
        return SiteFile.read(Files.writeString(folder.resolve("site.toml"), text));
    }
}
