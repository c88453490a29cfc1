package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.SharedLab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Whose rights a shared service's jobs have, and what becomes of users' commands when it is down. */
class SharingTest {
    @RegisterExtension
    final SharedLab server = new SharedLab();

    @Test
    void aJobHasItsOwnersRightsAndNoMore() {
        server.out(
                "printf '#!/bin/sh\\necho $(id -un) $3 >$HOME/mail\\n' >mail; chmod 755 mail; echo secret >roots; chmod 600 roots");
        String shared = server.root().folder().toString();
        server.withGpus(2).start("mail_program = \"" + shared + "/mail\"\n");

        assertThat(server.out("ada", """
                job -G1 --export=NONE --mail-type=END --wrap 'id; echo $SLURM_JOB_USER ${HOME##*/} $CUDA_VISIBLE_DEVICES; squeue --me -ho %u'
                stat -c %U job-*
                await 'grep . mail'; cat mail
                """)).isEqualTo("""
                uid=61001(ada) gid=61001(ada) groups=61001(ada),60001(lab)
                ada ada 0
                ada
                ada
                ada ada
                """);
        assertThat(server.out("4321", "srun id; salloc -Q srun id -u"))
                .isEqualTo("uid=4321 gid=4321 groups=4321\n4321\n");
        assertThat(server.out("setpriv --reuid=4321 --regid=4321 --groups=77 srun id -G"))
                .as("the groups of a user whom only the kernel knows")
                .isEqualTo("4321 77\n");
        assertThat(server.out("bob", """
                ulimit -n 300; ulimit -Sn 200
                srun sh -c 'ulimit -Sn; ulimit -Hn; grep ^CapPrm /proc/self/status'
                srun --propagate=NONE sh -c 'ulimit -Sn'
                """)).isEqualTo("200\n300\nCapPrm:\t0000000000000000\n300\n");

        assertThat(server.out("bob", """
                id=$(sbatch --parsable -H -o out --wrap 'echo spoilt'); ln -s %s/roots out
                scontrol release $id; accounted $id; state $id
                """.formatted(shared))).isEqualTo("FAILED\n");
        assertThat(server.out("cat roots")).isEqualTo("secret\n");

        assertThat(server.out("cy", "berth run -- id -un; sacct -nXP -o User")).isEqualTo("cy\ncy\n");

        assertThat(server.out("cy", """
                echo '#include <stdio.h>
                #include <unistd.h>
                __attribute__((constructor)) void loaded(void) { FILE *log = fopen("'$PWD'/loaded", "a"); fprintf(log, "%d\\n", geteuid()); fclose(log); }' |
                  cc -shared -fPIC -xc -o spy.so -
                job --export=ALL,LD_PRELOAD=$PWD/spy.so --mail-type=END --wrap 'srun true'
                await 'grep . mail'; sort -u loaded
                """)).as("who loads a job's library").isEqualTo("61003\n");
    }

    @Test
    void commandsWaitForTheServiceAndStartNoneOfTheirOwn() {
        server.start("");
        assertThat(server.out("""
                as ada salloc -Q sh -c 'touch salloc; until [ -e go ]; do sleep 0.05; done; srun echo step' >salloc.out 2>salloc.err &
                salloc=$!
                await 'test -e ../homes/ada/salloc'
                as ada berth run -- sh -c 'until [ -e go ]; do sleep 0.05; done; echo ran' >run.out 2>run.err &
                run=$!
                await 'squeue -h -j 2 | grep .'
                berth service stop >/dev/null
                touch ../homes/ada/go
                as bob berth doctor >found || grep -c '^problem  *service  *not running' found
                python3 -c 'import fcntl, os, signal, sys; fcntl.lockf(os.open(sys.argv[1], os.O_RDWR), fcntl.LOCK_EX); signal.pause()' $BERTH_SHARED_ROOT/run/berth/starting &
                starting=$!
                await "grep -w $starting /proc/locks"; as bob berth service status || true
                as bob squeue 2>squeue.err &
                await 'grep starting squeue.err'; kill $starting; wait $! || echo $?; cat squeue.err
                await 'grep -q waiting salloc.err && grep -q "waiting for this" run.err'
                ls -A ../homes/bob
                berth service start --shared | grep target
                wait $salloc && wait $run || cat *.err service.log
                cat salloc.out run.out
                """)).isEqualTo("""
                1
                starting
                1
                squeue: waiting for this machine's shared service, which is starting
                squeue: error: this machine's shared service is not running, so no job can be queued or seen; running jobs go on. \
                An administrator starts it with `sudo berth service start --shared`.
                target: local (shared)
                step
                ran
                """);
    }

    @Test
    void rootObeysNoSettingsThatOthersCanWrite() {
        server.configure("");
        Lab.Result refused = server.root()
                .run("chown ada $BERTH_SHARED_ROOT/etc/berth/local.toml; berth service start --shared --foreground");
        assertThat(refused.status()).isOne();
        assertThat(refused.err()).contains("local.toml belongs to ada, who could become root through it");
        assertThat(server.folders().isInstalled()).isFalse();
    }

    @Test
    void aPersonalServiceInTheForegroundKeepsItsPidAndLeavesOnTerm() {
        assertThat(server.out("""
                berth service start --foreground 2>log &
                await 'grep serving log'
                srun sh -c 'ps -o ppid= $PPID' | grep -wc $!
                kill $!; wait $!
                """)).isEqualTo("1\n");
    }
}
