package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.model.Site;
import berth.model.Variable;
import berth.os.Disk;
import berth.site.BundledSites;
import berth.site.SiteFile;
import berth.site.writing.SiteText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BundledSitesTest {
    @RegisterExtension
    final Lab lab = Lab.onThisMachine();

    @Test
    void p100OpensWithItsNodesInEveryStateAndTheUsersEditsLast() {
        assertThat(lab.out("""
                export BERTH_ON=p100
                sinfo -h -p bigmem,accel -o '%P %D %t %N'; sinfo -h -p normal -t mix,resv -o '%D %t'; sinfo -h -p normal -t mix -o %N
                sinfo -hd -o %N; sinfo -hr -p bigmem -o %D
                scontrol update NodeName=c6-2 State=RESUME; scontrol delete ReservationName=simulated
                cancel $(squeue -h -u background -p bigmem -o %i)
                crash; scontrol reconfigure >/dev/null
                sinfo -h -o '%P %D %t' -p normal,bigmem; pgrep -cP $(service_pid) || true
                """)).isEqualTo("""
                bigmem 1 drain* c6-2
                bigmem 32 mix c3-[29-35,38-56],c6-[1,3-7]
                bigmem 2 alloc c3-[36-37]
                bigmem 1 idle c6-8
                accel 2 mix c7-[3,8]
                accel 4 alloc c7-[1-2,4,6]
                accel 2 idle c7-[5,7]
                88 resv
                5 mix
                c5-28,c10-41,c11-[31,57-58]
                c6-2
                35
                normal* 5 mix
                normal* 226 alloc
                normal* 88 idle
                bigmem 36 idle
                0
                """);
    }

    @Test
    void aReservationIsOpenToTheFirstCommandAndScratchIsARealFolder() {
        assertThat(lab.out("""
                export BERTH_ON=pvc-fabric
                job -A anything --reservation=simulated -C xelink4 --gres=gpu:pvc:4 --wrap 'echo $SLURMD_NODENAME >${SCRATCH:?}/note'
                cat $BERTH_HOME/*/pvc-fabric/folders/SCRATCH/note
                id=$(sbatch --parsable -w ac100 --wrap true); waiting $id Resources
                holder=$(squeue -h -t R -w ac100 -o %i)
                [[ $(squeue -h --start -j $id -o %S) == $(squeue -h -j $holder -o %e) ]]
                srun --jobid=$holder true 2>&1 | grep -c 'simulated background job'
                scancel $holder; accounted $id,$holder; state $id; state $holder | cut -d' ' -f1
                """)).isEqualTo("ac081\n1\nCOMPLETED\nCANCELLED\n");
    }

    @Test
    void aBackgroundJobIsPreemptedLikeAnyOther() {
        lab.write("site.toml", """
                version = 1
                nodes = [{ names = "n1", cpus = 2, memory = "4G" }]
                partitions = [{ name = "high" }, { name = "low", tier = 0, preemption = "requeue" }]
                background_jobs = [{ nodes = "n1", partition = "low", time = "1-0" }]
                """);

        assertThat(lab.out("export BERTH_ON=site.toml; job --wrap 'echo ran'; state 1"))
                .isEqualTo("ran\nPREEMPTED\n");
    }

    @Test
    void theQueueFollowsAReleaseThatIsMovedUnderItsService() {
        assertThat(lab.out("""
                cp -al $PROJECT/target/berth one 2>/dev/null || { rm -rf one; cp -a $PROJECT/target/berth one; }
                id=$(one/bin/berth --on gaudi sbatch --parsable --hold -o log --wrap 'echo $BERTH_ON')
                mv one two; export PATH=$PWD/two/libexec/commands:$PATH BERTH_ON=gaudi
                scontrol release $id; ended $id; cat log
                """)).isEqualTo("gaudi\n");
    }

    @Test
    void anUnknownNameListsTheRightOnes() {
        assertThat(lab.run("berth --on pvc-tile sinfo").err())
                .contains("did you mean pvc-tiles?", "gaudi, nvidia-mix, p100, pvc-fabric, pvc-tiles");
        assertThat(lab.run("berth site init p900").err()).contains("no bundled site", "gaudi, nvidia-mix");
        assertThat(lab.out("berth site list --json")).contains("\"name\" : \"pvc-fabric\"", "\"gpus\" : 120");
    }

    @Test
    void theStarterFileWorksAsItIsAndWithEveryExampleInUse() throws IOException {
        String starter = lab.out("berth site init");
        Path file = lab.folder().resolve("lab.toml");

        assertThat(SiteFile.read(Files.writeString(file, starter)).nodes()).hasSize(1);
        Site full = SiteFile.read(Files.writeString(file, starter.replaceAll("(?m)^# (?=\\[\\[|\\w+ = )", "")));
        assertThat(full.nodes()).hasSize(5);
        assertThat(full.backdrop().loads()).hasSize(1);
        assertThat(full.variables()).extracting(Variable::name).contains("SCRATCH");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gaudi", "nvidia-mix", "p100", "pvc-fabric", "pvc-tiles"})
    void aCopyAndWhatIsShownAreTheSameSiteWhereverTheyAreSaved(String name) throws IOException {
        var sites = new BundledSites(Lab.RELEASE);
        Site site = SiteFile.read(sites.file(name), Lab.RELEASE.sites(), lab.folder());
        Path file = lab.folder().resolve("copy.toml");

        assertThat(sites.copy(name)).contains("This site is simulated");
        assertThat(SiteFile.read(Files.writeString(file, sites.copy(name)))).isEqualTo(site);
        assertThat(SiteFile.read(Files.writeString(file, SiteText.of(site)))).isEqualTo(site);
        assertThat(site.nodes().stream()
                        .flatMap(node -> site.modulePathsOn(node).stream())
                        .distinct())
                .isNotEmpty()
                .allMatch(folder -> Files.isDirectory(Disk.path(folder)));
    }
}
