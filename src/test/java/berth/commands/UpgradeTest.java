package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.SharedLab;
import berth.os.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;

/** berth is replaced, and the old release's files are removed, while jobs run. */
class UpgradeTest {
    /**
     * Starts an MPI job, an salloc and a terminal's shell, and checks them after {@code replace}. Each uses berth's
     * commands again then. {@code user} runs a command as their owner.
     */
    private static final String THROUGH_AN_UPGRADE = """
            terminal() { user tmux -S tmux "$@"; }
            enter() { terminal send-keys -t "$1" -l "$2"; terminal send-keys -t "$1" Enter; }
            see() { await "terminal capture-pane -t $1 -pJ | grep -qxE -- '$2 *'"; }
            trap 'terminal kill-server' EXIT
            user sbatch -W --mem=500M --wrap 'srun echo first; srun -On2 ./mishap pause; srun echo later; exit 7' &>/dev/null & waiting=$!
            await 'user test -e paused'
            for name in salloc pty; do terminal new-session -d -s $name 'bash --norc'; done
            enter salloc 'salloc --mem=100M bash --norc; echo left $?'; running 2
            enter salloc 'srun echo before'; see salloc before
            enter pty "srun $seat --pty bash --norc; echo left \\$?"
            enter pty 'echo in $SLURM_STEP_ID'; see pty 'in [0-9]+'
            old=$(service_pid)

            replace
            test $(service_pid) != $old; gone $old
            enter salloc 'srun echo after; exit 3'; see salloc after; see salloc 'left 3'
            enter pty 'squeue -hj1 -o %T; exit 4'; see pty RUNNING; see pty 'left 4'
            user touch go; wait $waiting || echo $?; user sort slurm-1.out; sacct -nXP -j 1,2 -o ExitCode
            """;

    private static final String CARRIED_ON = """
            7
            first
            later
            rank 0 is one of 2 on its node
            rank 1 is one of 2 on its node
            7:0
            3:0
            """;

    private static final String USE = """
            unpack() { cp -a $PROJECT/target/berth $1; }
            use() { PATH=$PWD/$1/libexec/commands:$PWD/$1/bin:/usr/bin:/bin; }
            """;

    @Test
    void aPersonalServicesJobsCarryOnWithAReleaseInAnotherFolder() {
        try (Lab lab = Lab.onBox().open()) {
            prepare(lab);
            assertThat(lab.out(USE + """
                    user() { "$@"; }
                    replace() {
                      berth run --attach 1 &>followed & following=$!; await 'test -s followed'
                      unpack two; rm -r one; use two; squeue >/dev/null
                    }
                    unpack one; use one
                    """ + THROUGH_AN_UPGRADE + "wait $following || echo followed to $?"))
                    .isEqualTo(CARRIED_ON + "followed to 7\n");
        }
    }

    /** With two cores there is room for two jobs, so the terminal's shell is a step of the first. */
    @Test
    void aSharedServicesJobsCarryOnThroughAnInstall() {
        Lab.need(Machine.THIS.cores().size() >= 2, "a second core");
        try (SharedLab server = new SharedLab().open()) {
            prepare(server.root());
            String said = ScratchServer.out(server, """
                    user() { as ada "$@"; }
                    replace() {
                      echo '# edited' >>/etc/berth/local.toml; touch /usr/local/lib/berth/old
                      $release/bin/berth service install >/dev/null; tail -1 /etc/berth/local.toml
                      find /usr/local/lib/berth* -name old
                    }
                    $release/bin/berth service install >/dev/null; user cp $PWD/mishap .; seat='--jobid=1 --overlap'
                    """ + THROUGH_AN_UPGRADE);
            assertThat(said).isEqualTo("# edited\n" + CARRIED_ON);
        }
    }

    @Test
    void aJobThatIsDueWhileThereIsNoReleaseStartsOnceThereIsOne() {
        try (Lab lab = Lab.onBox().open()) {
            assertThat(lab.out(USE + """
                    unpack one; use one
                    sbatch -Q --gpus=4 --wrap "$hold"; sbatch -QW --gpus=4 --wrap 'echo ran' & following=$!
                    waiting 2 Resources; await 'test -s pid.1'
                    rm -r one; touch go; await '! ls $BERTH_HOME/*/*/spool | grep ^1[.]'
                    unpack two; use two; ended 2; wait $following; cat slurm-2.out
                    """)).isEqualTo("ran\n");
        }
    }

    /** The newer berth was killed, so its last commits are still in the log beside the database. */
    @Test
    void aNewerBerthsDatabaseIsRefusedUntouched() throws IOException, SQLException {
        try (SharedLab server = new SharedLab().open().configure("")) {
            Path state = Files.createDirectories(server.folders().state());
            Path newer = server.root().folder().resolve("newer.db");
            try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + newer);
                    Statement statement = connection.createStatement()) {
                statement.execute("PRAGMA journal_mode = WAL");
                statement.execute("PRAGMA user_version = 999");
                for (String ending : List.of("", "-wal")) {
                    Files.copy(Path.of(newer + ending), state.resolve("jobs.db" + ending));
                }
            }
            assertThat(server.out("""
                    sums() { cksum $BERTH_SHARED_ROOT/var/lib/berth/local/jobs.db{,-wal}; }
                    before=$(sums); berth service start --shared --foreground 2>&1 || test "$before" = "$(sums)"
                    """)).contains("was written by a newer berth", "has been left as it is");
        }
    }

    private static void prepare(Lab lab) {
        lab.needProgram("tmux");
        lab.needProgram("mpicc.mpich");
        lab.out("mpicc.mpich -o mishap $PROJECT/src/test/c/mpi/mishap.c");
    }
}
