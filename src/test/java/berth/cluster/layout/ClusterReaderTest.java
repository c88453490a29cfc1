package berth.cluster.layout;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.cluster.Answers;
import berth.cluster.LoginNode;
import berth.cluster.Slurm;
import berth.engine.Host;
import berth.engine.Layout;
import berth.engine.LocalHost;
import berth.engine.Unreachable;
import berth.model.Account;
import berth.model.Caller;
import berth.model.Cap;
import berth.model.Device;
import berth.model.Limits;
import berth.model.Memory;
import berth.model.Node;
import berth.model.Partition;
import berth.model.Policy;
import berth.model.Problem;
import berth.model.Qos;
import berth.model.Site;
import berth.model.TimeLimit;
import berth.site.SiteFile;
import berth.site.writing.SiteSnapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The samples are written after the source of each release's scontrol and sacctmgr. */
class ClusterReaderTest {
    private static final String BANNER = "*** Maintenance on Friday | NodeName=none | see the wiki ***\n";
    private static final String NODE =
            "NodeName=%s Arch=x86_64 CoresPerSocket=16  CPUAlloc=0 CPUEfctv=%d CPUTot=64 CPULoad=0.01"
                    + " AvailableFeatures=%s ActiveFeatures=(null) Gres=%s GresDrain=N/A NodeAddr=n Version=25.05.1"
                    + " OS=Linux 5.14.0 #1 SMP Tue Jan 7 09:00:00 UTC 2030  RealMemory=256000 AllocMem=0 FreeMem=N/A Sockets=2"
                    + " Boards=1 %sState=%s ThreadsPerCore=2 TmpDisk=0 Weight=1 Owner=N/A MCS_label=N/A NextState=RESUME"
                    + " ResumeAfterTime=None CfgTRES=cpu=64,mem=250G AllocTRES= CurrentWatts=0 AveWatts=0 %s\n";

    /** By a word of the command. */
    private final Map<String, LoginNode.Reply> replies = new HashMap<>();

    private final AtomicInteger calls = new AtomicInteger();

    @BeforeEach
    void aRecentCluster() {
        answer("id", "uid=1001(ada) gid=100(users) Gruppen=100(users),2001(physics) Kontext=u:r:t:s0-s0:c0.c1023\n");
        answer("config", """
            Configuration data as of 1893456000
            AccountingStorageEnforce = associations,limits,qos,safe
            AccountingStorageType   = accounting_storage/slurmdbd
            ClusterName             = tern
            DefMemPerCPU            = 2048
            JobDefaults             = DefCpuPerGPU=8
            JobSubmitPlugins        = lua
            KillWait                = 45 sec
            PreemptType             = (null)
            PrivateData             = accounts,jobs,usage,users
            SLURM_VERSION           = 26.05.1
            """);
        answer(
                "nodes",
                NODE.formatted(
                                "c1",
                                60,
                                "(null)",
                                "(null)",
                                "CoreSpecCount=2 CPUSpecList=0-3 MemSpecLimit=6000 ",
                                "IDLE+CLOUD+POWERED_DOWN",
                                "")
                        + NODE.formatted(
                                "g1",
                                64,
                                "ib,hbm80",
                                "gpu:H100:4(S:0,1),shard:H100:1K(S:0-1),nvme:no_consume:3T",
                                "",
                                "MIXED+DRAIN",
                                "Reason=bad fan, Weight=9 [bo@ad.example@1893456000] Comment=ask Bo")
                        + NODE.formatted(
                                "m1",
                                64,
                                "mig",
                                "gpu:a100_1g.5gb:7(S:0),gpu:a100:1(S:1)",
                                "",
                                "DOWN+NOT_RESPONDING",
                                "Reason=Not responding [slurm@1893456001]"));
        answer("partitions", """
            PartitionName=cpu AllowGroups=ALL AllowAccounts=ALL AllowQos=ALL Default=YES QoS=N/A DefaultTime=NONE Exclusive=NODE \
            Hidden=NO MaxNodes=UNLIMITED MaxTime=2-00:00:00 NodeSets=cheap Nodes=c1 OverSubscribe=NO State=UP DefMemPerNode=UNLIMITED
            PartitionName=gpu AllowGroups=physics AllowAccounts=science DenyQos=long Default=NO QoS=cap DefaultTime=12:00:00 \
            Hidden=NO MaxNodes=UNLIMITED MaxTime=UNLIMITED Nodes=g1,m1,cloud[1-9] State=UP JobDefaults=DefMemPerGPU=9000
            PartitionName=quiet AllowGroups=ALL DenyAccounts=ada AllowQos=ALL Default=NO Hidden=YES Nodes=c1 State=UP
            PartitionName=bo_lab AllowGroups=bo AllowAccounts=ALL Default=NO Hidden=NO Nodes=g1 OverSubscribe=FORCE:4 State=UP
            PartitionName=theirs AllowGroups=ALL AllowAccounts=art Default=NO Hidden=NO Nodes=g1 State=UP
            PartitionName=empty AllowGroups=ALL Default=NO Nodes=(null) State=UP
            """);
        answer("reservations", """
            ReservationName=class StartTime=1893456000 EndTime=1893459600 Nodes=g1 NodeCnt=1 PartitionName=gpu Flags=SPEC_NODES \
            AllowedPartitions=(null) Users=(null) Groups=physics Accounts=(null) State=INACTIVE Comment=for Users=bo
            ReservationName=others StartTime=1893456000 EndTime=1893459600 Nodes=c1 PartitionName=(null) Flags= Users=-ada Accounts=(null)
            ReservationName=licence StartTime=1893456000 EndTime=1893459600 Nodes=(null) Users=bo
            """);
        answer("qos", """
            cap|0|04:00:00||node=2||||
            normal|0|||||||
            long|5|14-00:00:00|10|cpu=64,mem=1.50T|gres/gpu=4,gres/gpu:h100=1|2|node=8|20
            bo_fast|9|||||||
            """);
        answer(
                "withassoc",
                "tern|ada|proj|normal|\ntern|proj|proj|normal|long\ntern|proj|proj|long|long\ntern|pi_bo|proj|normal|\n");
        answer(
                "assoc",
                "tern|root||1||\ntern|science|root|1||\ntern|proj|science|40|gres/gpu=16|\ntern|ada|root|parent||\n");
    }

    @Test
    void nodesHaveWhatJobsCanGet() {
        Site site = read().site();
        assertThat(site.isRealCluster()).isTrue();
        assertThat(site.nodes().stream().map(Node::describe))
                .containsExactly(
                        "60 CPUs, 250000M of memory and no GPU",
                        "64 CPUs, 250G of memory and 4 GPUs (h100)",
                        "64 CPUs, 250G of memory and 8 GPUs (a100_1g.5gb, a100)");
        Node gpus = site.nodes().get(1);
        assertThat(List.of(gpus.sockets(), gpus.threadsPerCore(), gpus.shardsPerGpu(), gpus.weight()))
                .containsExactly(2, 2, 256, 1);
        assertThat(gpus.features()).containsExactly("ib", "hbm80");
        assertThat(site.killWait()).hasSeconds(45);
        assertThat(site.slurm().stepsInheritCpus()).isTrue();
        assertThat(site.slurm().filtersJobs() && site.slurm().hidesJobs()).isTrue();
    }

    @Test
    void partitionsAndAccountsAreAsTheyAreToTheUser() {
        Site site = read().site();
        assertThat(site.partitions().stream().map(each -> each.name() + " " + each.entry() + " " + each.accounts()))
                .containsExactly(
                        "cpu OPEN []",
                        "gpu OPEN [proj]",
                        "quiet HIDDEN [proj, pi_bo]",
                        "bo_lab CLOSED []",
                        "theirs CLOSED []");
        assertThat(site.defaultPartition().exclusive()).isTrue();
        Partition gpu = site.partition("gpu").orElseThrow();
        assertThat(List.of(gpu.maxTime(), gpu.defaultTime())).containsOnly(new TimeLimit(240));
        assertThat(List.of(gpu.maxNodes(), gpu.defaultCpusPerGpu(), gpu.defaultMemoryPerGpu()))
                .containsExactly(2, 8, new Memory(9000));
        assertThat(gpu.qos()).doesNotContain("long").contains("normal");
        assertThat(site.policy().accounts().getFirst())
                .isEqualTo(Account.open("proj")
                        .with()
                        .shares(40)
                        .users(List.of("ada"))
                        .qos(List.of("long", "normal"))
                        .limits(Limits.NONE.withInAll(Cap.NONE.withGpus(16L)))
                        .build());
        assertThat(site.policy().qos("long"))
                .contains(new Qos(
                        "long",
                        5,
                        new TimeLimit(14 * 1440),
                        10,
                        new Cap(null, 64L, null, null, 1536L * 1024),
                        new Cap(2L, null, 4L, null, null),
                        new Cap(20L, null, null, 8L, null)));
    }

    @Test
    void drainsAndReservationsAreRead() {
        Layout layout = read();
        assertThat(layout.upkeep().drains().stream()
                        .map(each -> List.of(
                                each.node(),
                                each.down(),
                                each.silent(),
                                each.reason(),
                                each.by().name())))
                .containsExactly(
                        List.of("g1", false, false, "bad fan, Weight=9", "bo@ad.example"),
                        List.of("m1", true, true, "Not responding", "slurm"));
        assertThat(layout.upkeep().reservations().stream()
                        .map(each -> each.name() + " " + each.admits(layout.user(), "proj")))
                .containsExactly("class true", "others false");
    }

    @Test
    void accountingMayBeDownOffOrUnenforced() {
        answer(
                "config",
                "ClusterName = tern\nSLURM_VERSION = 23.11.4\nAccountingStorageEnforce = none\nAccountingStorageType = accounting_storage/slurmdbd\n");
        Policy unenforced = read().site().policy();
        assertThat(unenforced.accounts()).isEmpty();
        assertThat(unenforced.qos("long")).contains(Qos.NORMAL.withName("long").withPriority(5));

        replies.put("qos", LoginNode.Reply.none("sacctmgr"));
        Site silent = read().site();
        assertThat(silent.slurm().accountsKnown()).isFalse();
        assertThat(silent.notes()).singleElement().asString().contains("accounting did not answer");
        assertThat(silent.partition("theirs").orElseThrow().entry()).isEqualTo(Partition.Entry.OPEN);

        answer("config", "ClusterName = tern\nSLURM_VERSION = 23.11.4\nAccountingStorageType = (null)\n");
        assertThat(read().site().notes()).isEmpty();
        assertThat(calls).hasValue(5);
    }

    @Test
    void aSiteMayHideWhatIsNeededOrNotAnswer() {
        replies.put(
                "reservations", new LoginNode.Reply(1, "", "slurm_load_reservations error: Access/permission denied"));
        assertThat(read().upkeep().reservations()).isEmpty();
        answer("nodes", "No nodes in the system\n");
        assertThatThrownBy(this::read).isInstanceOf(Problem.class).hasMessageContaining("private");
        replies.put("nodes", LoginNode.Reply.none("scontrol"));
        assertThatThrownBy(this::read).isInstanceOf(Unreachable.class);
    }

    @Test
    void aLargeClusterTakesNoMoreCalls() {
        answer(
                "nodes",
                IntStream.range(0, 2000)
                        .mapToObj(i -> NODE.formatted(
                                (i % 2 == 0 ? "c" : "g") + i / 2,
                                64,
                                "rack" + i / 40,
                                i % 2 == 0 ? "(null)" : "gpu:4",
                                "",
                                "IDLE",
                                ""))
                        .collect(joining()));
        Site site = read().site();
        assertThat(site.nodes()).hasSize(2000);
        assertThat(site.nodes().stream()
                        .flatMap(node -> node.devices().stream())
                        .map(Device::id)
                        .distinct())
                .hasSize(4000);
        assertThat(calls).hasValue(8);
    }

    @Test
    void aSnapshotNamesNobodyAndReadsBack(@TempDir Path folder) throws IOException {
        Site cluster = read().site();
        assertThat(SiteSnapshot.possibleLogins(cluster)).contains("bo", "ada");
        String text = SiteSnapshot.of(cluster, Set.of("ada", "bo"), List.of(), List.of())
                .text();
        assertThat(text).doesNotContainPattern("(?<![a-z])(ada|bo|fan|class|theirs)(?![a-z])");
        Site copy = SiteFile.read(Files.writeString(folder.resolve("tern.toml"), text));
        assertThat(copy.policy().accounts().stream().map(Account::name))
                .containsExactly("proj", "personal", "personal-2");
        assertThat(copy.partitions().stream().map(each -> each.name() + each.accounts()))
                .containsExactly("cpu[]", "gpu[proj]", "quiet[proj, personal-2]");
    }

    private void answer(String word, String output) {
        replies.put(word, new LoginNode.Reply(0, BANNER + output + BANNER, "warning: your password expires soon\n"));
    }

    private Layout read() {
        calls.set(0);
        var node = new LoginNode() {
            @Override
            public Reply run(Command command) {
                calls.incrementAndGet();
                return command.words().stream()
                        .map(replies::get)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElseThrow();
            }

            @Override
            public Process start(List<String> words, Map<String, String> environment) {
                throw new UnsupportedOperationException();
            }

            @Override
            public Host files() {
                return new LocalHost();
            }
        };
        var caller = new Caller(List.of(), Map.of(), "/", 0, 1, new Caller.Terminals(false, false, false), List.of());
        return new ClusterReader(new Slurm(node, caller, Answers.of(caller, "slurm"))).read();
    }
}
