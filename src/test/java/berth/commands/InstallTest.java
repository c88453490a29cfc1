package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.SharedLab;
import berth.StandInGpus;
import berth.model.Device;
import berth.model.Node;
import berth.os.Machine;
import berth.site.writing.ServerFile;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class InstallTest {
    private static final String SLURMS =
            "sacct,sacctmgr,salloc,sbatch,scancel,scontrol,sinfo,sprio,squeue,srun,sshare,sstat";

    @RegisterExtension
    final SharedLab server = new SharedLab();

    @Test
    void oneCommandSharesTheMachineAndOneUndoesIt() {
        String said = ScratchServer.out(server, """
                unpack download
                as bob $PWD/download/bin/berth sbatch -Q --hold --wrap true
                (umask 077; download/bin/berth service install >said); rm -r download; cat said
                find /usr/local/lib/berth /etc/berth ! -type l \\( ! -user root -o -perm /022 -o ! -perm -004 \\)
                echo == as from cron
                as ada env -i PATH=/usr/bin:/bin srun id -un
                as bob sh -c "$(sed -n 's/.*sees them with: //p' said) -ho '%u %r'"
                echo == with a job
                as ada sbatch -Q --wrap 'sleep 600'; running 2
                berth service uninstall || state 2
                berth service uninstall --cancel-jobs; hash -r
                changes | grep -v ^/var/lib/berth/; pgrep -c 'sleep|shepherd' || true
                echo == again
                $release/bin/berth service install >/dev/null; state 2
                berth service uninstall --purge >/dev/null; changes; test ! -e /run/berth
                """);
        assertThat(said)
                .containsSubsequence(
                        "done: write /etc/berth/local.toml, for ",
                        "done: move the copy to /usr/local/lib/berth\ndone: start the service\n",
                        "done: link /usr/bin/{berth," + SLURMS + "}\n",
                        "note: bob still has a personal service",
                        "serves all users of this machine",
                        "is enforced\n== as from cron\nada\nbob JobHeldUser\n== with a job\n",
                        "berth: error: the queue has 1 running and 0 pending",
                        "RUNNING\ndone: cancel 1 job\n",
                        "kept: /var/lib/berth, the history")
                .endsWith("""
                        done: remove /usr/local/lib/berth
                        /etc/berth
                        /etc/berth/local.toml
                        /var/lib/berth
                        0
                        == again
                        CANCELLED by 0
                        """);
    }

    /** The machine may have only two cores, so the jobs ask for no more than that. */
    @Test
    void theSettingsCapEachUserAndPreemptWorkBeyondTheCap() {
        Lab.need(Machine.THIS.cores().size() >= 2, "a second core");
        server.withGpus(4);
        server.root()
                .write(
                        "settings",
                        "nvml_library = \"" + StandInGpus.library(server.root()) + "\"\n"
                                + ServerFile.of(Node.of(
                                        "lab",
                                        Machine.THIS.cores(),
                                        Machine.THIS.memory(),
                                        IntStream.range(0, 4)
                                                .mapToObj(index ->
                                                        Device.of("gpu" + index, index, "h100", Device.Maker.NVIDIA))
                                                .toList())));
        assertThat(server.out("""
                cp settings $BERTH_SHARED_ROOT/etc/berth/local.toml; serve
                queue() { as $1 sbatch -Q --mem=100M -c1 "${@:2}" --wrap 'srun sleep 600'; }
                queue ada -G2; running 1; queue ada -G1; waiting 2 GRES; scancel 2
                queue ada -G2 -p spare; running 3; await 'squeue -h -s -j3 | grep -F 3.0'
                queue bob -G2; running 4; squeue -hS i -o '%i %u %P %T %l'; sacct -nXPD -j3 -o State
                """)).isEqualTo("""
                1 ada main RUNNING 1-00:00:00
                3 ada spare PENDING 1-00:00:00
                4 bob main RUNNING 1-00:00:00
                PREEMPTED
                PENDING
                """);
    }

    @Test
    void whatCannotBeDoneIsExplainedAndNothingChanges() {
        String said = ScratchServer.out(server, """
                install="$release/bin/berth service install"
                as ada $install || echo refused
                as ada $install --dry-run
                mkdir /etc/berth; printf 'version = 1\\nkill_wiat_seconds = 1' >/etc/berth/local.toml
                $install || changes
                """);
        assertThat(said)
                .containsSubsequence(
                        "only root can install",
                        "refused\n",
                        "would write /etc/berth/local.toml",
                        "    beyond_limits = true\n",
                        "    KillMode=process\n",
                        "would link /usr/bin/{berth,",
                        "local.toml, line 2")
                .doesNotContain("done:")
                .endsWith("\n/etc/berth\n/etc/berth/local.toml\n");
    }

    @Test
    void withoutSystemdAllButTheUnitsIsInstalledAndAForgottenJobIsNamedAtTheUninstall() {
        String said = ScratchServer.out(server, """
                rmdir /run/systemd/system; $release/bin/berth service install; changes | grep -c systemd || true
                berth service start --shared >/dev/null; as ada sbatch -Q --wrap "$hold"
                await 'test -s ../homes/ada/pid.1'; $release/bin/berth service install || echo refused
                crash; rm -r /var/lib/berth/local
                berth service start --shared >/dev/null 2>&1; $release/bin/berth service start --shared >/dev/null
                berth service uninstall || berth service uninstall --cancel-jobs; echo spool: $(ls /var/lib/berth/spool)
                """);
        assertThat(said)
                .containsSubsequence(
                        "done: write /etc/berth/local.toml",
                        "done: link /usr/bin/{berth,",
                        "as root: /usr/local/lib/berth/bin/berth service start --shared --foreground\n0\n",
                        "stop it first",
                        "runs the release in /usr/local/lib/berth, not this one",
                        "0 pending\n",
                        "job 1 still runs",
                        "done: end the jobs that the queue has forgotten: 1\n")
                .endsWith("spool:\n");
    }

    @Test
    void aRealSlurmIsShadowedOnlyOnRequestAndRootsOwnReleaseStaysWhereItIs() {
        String said = ScratchServer.out(server, """
                printf '#!/bin/sh\\necho real' >/usr/bin/sbatch; chmod 755 /usr/bin/sbatch
                mkdir /etc/berth; echo 'version = 1' >/etc/berth/local.toml; cp -a $release /usr/lib/berth-1
                /usr/lib/berth-1/bin/berth service install; sbatch; type -P squeue || readlink /usr/bin/berth
                berth service install --shadow-slurm >/dev/null; hash -r; sbatch --wrap true -Wo /dev/null
                echo == beside systemd
                as boss berth service stop || berth service stop; systemctl is-active berth.service || true
                berth service status || berth service start >/dev/null; systemctl is-active berth.service
                berth service uninstall >/dev/null; hash -r; sbatch; ls /usr/lib/berth-1/bin
                """);
        assertThat(said)
                .doesNotContain("copy")
                .containsSubsequence(
                        "kept: /etc/berth/local.toml\n",
                        "/usr/bin/sbatch is a real Slurm's",
                        "done: link /usr/bin/berth\n",
                        "real\n/usr/lib/berth-1/bin/berth\nSubmitted batch job 1\n",
                        "sudo berth service stop",
                        "stopped\ninactive\nnot running",
                        "journalctl -u berth")
                .endsWith("\nactive\nreal\nberth\n");
    }

    @Test
    void aReleaseThatCannotStartMakesWayForTheOneBefore() {
        String said = ScratchServer.out(server, """
                $release/bin/berth service install >/dev/null
                as ada sbatch -Q --wrap "$hold"; running 1
                unpack broken; rm broken/libexec/start-service
                broken/bin/berth service install || state 1; ls -d /usr/local/lib/berth*
                rm /usr/local/lib/berth/libexec/start-service; berth service install 2>&1 | tail -n 1
                """);
        assertThat(said)
                .containsSubsequence("the service did not start", "the earlier release is back in place, and serves")
                .endsWith("RUNNING\n/usr/local/lib/berth\nberth: mend that, and run the command again\n");
    }
}
