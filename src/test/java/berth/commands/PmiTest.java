package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.model.Text;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** srun's PMI server, with a shell for its ranks. */
class PmiTest {
    private static final String CLIENT = """
            ask() { echo "cmd=$1" >&$PMI_FD; read -r answer <&$PMI_FD; }
            ask2() { printf '%-6d%s' $((${#1} + 4)) "cmd=$1" >&$PMI_FD; read -rN6 size <&$PMI_FD; read -rN$((size)) answer <&$PMI_FD; }
            init() { ask "init pmi_version=$1 pmi_subversion=0"; }
            """;

    @RegisterExtension
    final Lab lab = Lab.onMixed();

    private Lab.Result ranks(String options, String lines) {
        lab.write("rank.sh", CLIENT + lines);
        return lab.run("srun -p accel " + options + " bash rank.sh");
    }

    @Test
    void pmi2SharesValuesWithTheWorldAndAttributesWithTheNode() {
        Lab.Result result = ranks("-N2 --ntasks-per-node=2 --mpi=pmi2", """
                init 2; ask2 'fullinit;threaded=FALSE;'; [[ $answer == *";rank=$SLURM_PROCID;size=4;"* ]] || exit 9
                ((SLURM_LOCALID == 0)) || ask2 "info-putnodeattr;key=k;value=of;;$PMI_RANK;"
                ask2 'info-getnodeattr;key=k;wait=TRUE;'; seen=${answer#*value=}
                ask2 "kvs-put;key=k$PMI_RANK;value=a b=$PMI_RANK;"; ask2 'kvs-fence;'
                ask2 "kvs-get;key=k$((3 - PMI_RANK));"; seen+=${answer#*value=}
                ask2 'kvs-get;key=k;'; seen+=${answer#*rc=0;}
                ask2 'info-getjobattr;key=PMI_process_mapping;'; echo "$PMI_RANK $seen${answer#*value=}"
                ask2 'finalize;'
                """);
        assertThat(result.status()).as(result.err()).isZero();
        assertThat(result.out().lines())
                .containsExactlyInAnyOrder(
                        "0 of;;1;a b=3;found=FALSE;(vector,(0,2,2));",
                        "1 of;;1;a b=2;found=FALSE;(vector,(0,2,2));",
                        "2 of;;3;a b=1;found=FALSE;(vector,(0,2,2));",
                        "3 of;;3;a b=0;found=FALSE;(vector,(0,2,2));");
    }

    @Test
    void aRankThatBreaksALimitOrDesertsEndsTheStep() {
        Map.of(
                        "printf %5000s >&$PMI_FD", "sent a PMI request of more than 4096 bytes",
                        "for i in {0..4096}; do ask \"put key=$i value=v\"; done", "put more than 4096 values",
                        "yes cmd=get_maxes >&$PMI_FD", "sends PMI requests and does not read the answers",
                        "printf 'mcmd=spawn\\033\\n' >&$PMI_FD",
                                "sent the PMI request \"mcmd=spawn" + Text.printable("\033") + "\"",
                        "exit 0", "ended without MPI_Finalize")
                .forEach((deed, complaint) -> {
                    Lab.Result result = ranks(
                            "-n2",
                            "init 1; if ((PMI_RANK == 1)); then %s; fi; ask barrier_in; sleep 600"
                                    .formatted(deed + "; sleep 600"));
                    assertThat(result.err()).contains("c7-1: task 1 " + complaint);
                    assertThat(result.status()).isOne();
                });
    }

    @Test
    void tasksThatSpeakNoPmiOutliveAFailureAndAStrangersCall() {
        Lab.Result result = ranks("-n2", """
                if ((PMI_RANK == 0)); then echo $$ >pid.new; mv pid.new pid; exit 3; fi
                exec 3<>/dev/tcp/127.0.0.1/${PMIX_SERVER_URI2##*:}; echo hello >&3; cat <&3
                until [[ -e pid && ! -e /proc/$(<pid) ]]; do sleep 0.05; done
                ask get_maxes; echo survived
                """);
        assertThat(result.out()).isEqualTo("survived\n");
        assertThat(result.status()).isEqualTo(3);
    }

    @Test
    void theOptionSaysWhoGetsAServerAndNoStepInheritsAnothers() {
        assertThat(lab.out("""
                show='echo ${PMI_SIZE-none}${PMI_FD+ served}'
                srun --mpi=list
                for options in -n1 '-n1 --mpi=pmi2' -n2 '-n2 --mpi=none'; do srun $options sh -c "$show" | uniq; done
                srun -n2 srun --overlap -n1 sh -c "$show" | uniq
                echo "srun sh -c '$show'" | salloc -Q -n2 | uniq
                srun -n2 --mpi=pmix true 2>&1 | cut -d: -f1-3
                """)).isEqualTo("""
                MPI plugin types are...
                \tnone
                \tpmi2
                none
                1 served
                2 served
                none
                none
                2 served
                srun: warning: --mpi=pmix has no effect here
                """);
    }
}
