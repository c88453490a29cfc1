package berth.site.exporting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.Lab;
import berth.model.Account;
import berth.model.Node;
import berth.model.Problem;
import berth.model.Qos;
import berth.model.Site;
import berth.site.SiteFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SlurmExportTest {
    private static final String MACHINE_ROOM =
            Lab.PROJECT.resolve("src/test/resources/berth/site/machine-room.sh").toString();
    private static final String LAB = Lab.PROJECT.resolve("examples/lab.toml").toString();

    private static final String JOB = """
            #!/bin/bash
            #SBATCH --nodes=2 --gpus-per-node=a100:2 --constraint=cc7.0&vram32g --output=job.out
            echo "$SLURM_CLUSTER_NAME $SLURM_JOB_PARTITION $SLURM_JOB_QOS $(squeue -hj $SLURM_JOB_ID -o %l)"
            srun sh -c 'echo $SLURMD_NODENAME $SLURM_GPUS_ON_NODE $SLURM_MEM_PER_CPU' | sort
            """;

    private static final String DAY = """
            sbatch --wait --quiet job.sh && cat job.out
            for options in --gres=shard:2 -G8 '-G8 -p spare -q spare' '-t 3-0' '-C cc9.0' '-p spare -q normal'; do
              sbatch --test-only $options --wrap=true 2>/dev/null && echo "takes $options" || echo "refuses $options"
            done
            for options in '-n 42' --array=1-3 '' '' ''; do
              sbatch -Q $options --wrap='sleep 1000' 2>&1 | grep -o 'Assoc.*' || true
            done
            until squeue -ho %r | grep Assoc; do sleep 0.2; done; scancel -u root
            """;

    private static final String LIMITS = """
            [each_user]
            in_all = { cpus = 40, jobs = 1 }
            max_submitted = 2
            """;

    @RegisterExtension
    final Lab lab = Lab.onThisMachine();

    @Test
    void realSlurmStartsFromTheExportAndDoesWhatTheRehearsalDid() throws IOException {
        lab.needRoot();
        Stream.of("slurmctld", "slurmd", "slurmdbd", "munged", "mariadbd")
                .forEach(daemon -> Lab.need(Files.isExecutable(Path.of("/usr/sbin", daemon)), daemon));
        lab.write("job.sh", JOB);
        lab.write("day.sh", DAY);
        lab.write("lab.toml", Files.readString(Path.of(LAB)) + LIMITS);
        String rehearsed = lab.out("export BERTH_ON=./lab.toml; bash day.sh; berth service stop >/dev/null 2>&1");
        lab.out("rm job.out; berth site export ./lab.toml 2>/dev/null");

        // The second run of accounts.sh finds everything there.
        Lab.Result real = lab.runFor(
                Duration.ofMinutes(4),
                "bash " + MACHINE_ROOM
                        + " slurm-config bash -ec 'slurm-config/accounts.sh root; slurm-config/accounts.sh root;"
                        + " sacctmgr -i modify user root set DefaultAccount=users >/dev/null; bash day.sh;"
                        + " berth --on slurm site snapshot >snapshot.toml'");

        assertThat(real.out()).as(real.err()).isEqualTo(rehearsed).isEqualTo("""
                lab main normal 1:00:00
                gpu1 2 2048
                gpu2 2 2048
                takes --gres=shard:2
                refuses -G8
                takes -G8 -p spare -q spare
                refuses -t 3-0
                refuses -C cc9.0
                refuses -p spare -q normal
                AssocGrpCpuLimit
                AssocMaxSubmitJobLimit
                AssocMaxSubmitJobLimit
                AssocMaxJobsLimit
                """);
        assertThatSnapshotAndImportAgreeWithTheSite();
    }

    /** Slurm keeps a GPU's memory and capability only as its node's features, and slurm.conf has no QOS. */
    private void assertThatSnapshotAndImportAgreeWithTheSite() {
        lab.out("berth site import slurm-config >import.toml");
        Site site = SiteFile.read(Path.of(LAB));
        Site snapshot = SiteFile.read(lab.folder().resolve("snapshot.toml"));
        Site imported = SiteFile.read(lab.folder().resolve("import.toml"));
        Function<Node, List<Object>> hardware = node -> List.of(
                node.name(),
                node.describe(),
                node.cores(),
                node.sockets(),
                node.shardsPerGpu(),
                Set.copyOf(node.allFeatures()),
                node.topology());
        for (Site copy : List.of(snapshot, imported)) {
            assertThat(copy.nodes().stream().map(hardware))
                    .isEqualTo(site.nodes().stream().map(hardware).toList());
            assertThat(List.of(copy.name(), copy.defaultMemoryPerCpu(), copy.killWait()))
                    .containsExactly(site.name(), site.defaultMemoryPerCpu(), site.killWait());
        }
        assertThat(snapshot.partitions()).isEqualTo(site.partitions());
        assertThat(snapshot.policy().withAccounts(List.of())).isEqualTo(site.policy());
        assertThat(imported.partitions())
                .isEqualTo(site.partitions().stream()
                        .map(each -> each.withQos(List.of()))
                        .toList());
        assertThat(imported.policy()).isEqualTo(site.policy().withQos(List.of(Qos.NORMAL)));
    }

    @Test
    void aFileThatDiffersIsReplacedOnlyOnRequest() {
        String export = "berth site export " + LAB + " --into 'my conf' --controller head";
        lab.out(export + " 2>/dev/null; " + export
                + " 2>/dev/null; echo '# mine' >>'my conf/gres.conf'; rm 'my conf/slurm.conf'");

        Lab.Result refused = lab.run(export);
        assertThat(refused.status()).isOne();
        assertThat(refused.err()).contains("already has another gres.conf", "--force");
        assertThat(lab.out("ls 'my conf'; tail -1 'my conf/gres.conf'"))
                .doesNotContain("slurm.conf")
                .endsWith("# mine\n");

        assertThat(lab.out(export
                        + " --force >/dev/null 2>&1; cd 'my conf'; cat gres.conf slurm.conf; stat -c %a slurmdbd.conf"))
                .doesNotContain("# mine")
                .contains("SlurmctldHost=head\n")
                .endsWith("600\n");
    }

    @Test
    void gpusAreTiedToTheirSocketsAndLinks() {
        assertThat(text(SiteFile.read(Lab.PROJECT.resolve("sites/pvc-tiles.toml")), "gres.conf"))
                .contains(
                        "Name=gpu Type=pvc File=/dev/dri/renderD130 Flags=intel_gpu_env Cores=48-95 Links=1,1,-1,1\n");
    }

    @Test
    void aUsersNameStaysTextAndWhatSlurmWouldMisreadIsRefused() {
        Site site = SiteFile.read(Path.of(LAB));
        var account = Account.open("team").withUsers(List.of("$(id)"));
        assertThat(text(site.withPolicy(site.policy().withAccounts(List.of(account))), "accounts.sh"))
                .contains("members team '$(id)'\n");

        assertThatThrownBy(() -> SlurmExport.of(site, Optional.of("head\nProlog=/bin/x")))
                .isInstanceOf(Problem.class)
                .hasMessageContaining("no host name");
        Site misnamed = site.withPartitions(List.of(site.defaultPartition().withName("default")));
        assertThatThrownBy(() -> SlurmExport.of(misnamed, Optional.empty()))
                .isInstanceOf(Problem.class)
                .hasMessageContaining("rename it");
    }

    private static String text(Site site, String name) {
        return SlurmExport.of(site, Optional.empty()).files().stream()
                .filter(file -> file.name().equals(name))
                .findFirst()
                .orElseThrow()
                .text();
    }
}
