package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What scontrol and scancel do that a comparison with Slurm cannot show. */
class ScontrolTest {
    @RegisterExtension
    final Lab lab = Lab.onBox();

    @Test
    void reconfigureAppliesAnEditAndABadOneChangesNothing() {
        Lab.Result result = lab.run("""
                sbatch -Q --gpus=4 --wrap "$hold"; sbatch -Q --gpus=4 --wrap 'echo $SLURMD_NODENAME'; running 1
                printf '[[nodes]]\\nnames = "more"\\ncpus = 8\\nmemory = "8G"\\ngpu = 4\\n' >>$BERTH_ON
                scontrol reconfigure; echo $?; scontrol -Qo show node | cut -d' ' -f1
                berth service stop >/dev/null; squeue -h -o '%i %t' -S i
                sed -i 's/^gpu = /gpus = /' $BERTH_ON
                scontrol reconfigure; ended 2; cat slurm-2.out; state 1
                sbatch -Q --wrap true
                """);

        assertThat(result.out()).isEqualTo("1\nNodeName=box\n1 R\n2 PD\nmore\nRUNNING\n");
        assertThat(result.err().lines())
                .satisfiesExactly(
                        line -> assertThat(line)
                                .containsPattern("site.toml, line \\d+: gpu is not a known key; did you mean gpus"),
                        line -> assertThat(line).contains("goes on with the settings that it had"));
    }

    @Test
    void drainsAndReservationsOutlastTheService() {
        assertThat(lab.out("""
                scontrol update nodename=box state=drain reason=fan
                scontrol create reservation starttime=now duration=10 nodes=ALL accounts=lab
                crash; sbatch -Q -A lab --reservation=lab_1 -t 1 --wrap true; waiting 1 ReqNodeNotAvail
                scontrol show node box | grep -oE 'State=[^ ]*|Reason=fan'
                scontrol update nodename=box state=resume; ended 1; state 1
                """))
                .isEqualTo("Reservation created: lab_1\nState=IDLE+DRAIN+RESERVED\nReason=fan\nCOMPLETED\n");
    }

    @Test
    void aJobRunsInAReservationThatOverlapsAnother() {
        assertThat(lab.out("""
                scontrol create res=all starttime=now duration=60 nodes=box accounts=a >/dev/null
                scontrol create res=inner starttime=now duration=10 nodes=box accounts=b flags=overlap >/dev/null
                sbatch -Q -A b --reservation=inner -t 1 --wrap true; await '[[ $(squeue -h -j 1 -o %r) != None ]] || test -e slurm-1.out'
                squeue -h -t PD -o %r
                """)).isEmpty();
    }

    @Test
    void aRefusedUpdateChangesNothingAndSaysWhy() {
        Lab.Result result = lab.run("""
                sbatch -Q -H -t 10 --wrap true
                for field in Gres=gpu:5 MinMemoryNode=1T Nice=abc TimeLimit-=10 TimeLimit+=UNLIMITED; do scontrol update job=1 JobName=new $field; echo $?; done
                squeue -h -o '%j %l'
                """);

        assertThat(result.out()).isEqualTo("1\n1\n1\n1\n1\nwrap 10:00\n");
        assertThat(result.err())
                .contains(
                        "Requested node configuration is not available for job 1",
                        "5 GPUs",
                        "decrement",
                        "only a time can be added");
    }

    @Test
    void anUpdatedJobRunsWithWhatItWasGiven() {
        assertThat(lab.out("""
                mkdir other; sbatch -Q -H --wrap 'echo $CUDA_VISIBLE_DEVICES $SLURM_CPUS_ON_NODE $SLURM_MEM_PER_NODE $SLURM_JOB_NAME ${PWD##*/}'
                scontrol update job=1 gres=gpu:2 numcpus=3 minmemorynode=2G name=new workdir=other stdout=seen
                scontrol release 1; ended 1; cat other/seen
                """)).matches("(0,1)? ?3 2048 new other\n");
    }

    @Test
    void whatIsNotSupportedIsRefusedByName() {
        Lab.Result result = lab.run("""
                sbatch -Q -H --wrap true
                while read -r words; do scontrol $words; echo -n $?; done <<END
                suspend 1
                show topology
                update job=1 Licenses=x
                update job=1 Priority=5
                update node=box Weight=2
                update node=box State=POWER_DOWN
                update PartitionName=main MaxTime=5
                create res starttime=now duration=1 nodes=box accounts=a flags=daily
                create res starttime=now duration=1 corecnt=2 accounts=a
                END
                """);

        assertThat(result.out()).isEqualTo("111111111");
        assertThat(result.err())
                .contains(
                        "`scontrol suspend`",
                        "`scontrol show topology`",
                        "Licenses=x",
                        "Nice=N",
                        "Weight=2",
                        "State=POWER_DOWN",
                        "site file",
                        "flag daily",
                        "corecnt=2");
    }

    @Test
    void scancelNeverWidensAnEmptyFilterAndHasNothingToSignalInAJobThatWaits() {
        Lab.Result result = lab.run("""
                sbatch -Q -H --wrap true
                for option in -n -p -u -A -w; do scancel $option "" --me; echo -n $?; done
                scancel -s USR1 1; echo -n $?; scancel -s TERM --me; echo -n $?; scancel -i 1 </dev/null >/dev/null
                squeue -h -o ' %T'
                """);

        assertThat(result.out()).isEqualTo("1111110 PENDING\n");
        assertThat(result.err())
                .contains("--name is empty, so nothing was cancelled", "job id 1: Job is pending execution");
    }

    @Test
    void aLargeArrayIsHeldAndCancelledInParts() {
        assertThat(lab.out("""
                sbatch -Q -a 1-100000 --begin=tomorrow --wrap true
                scontrol hold 1_[50001-100000]; scancel 1_[2-49999] 1_[60000-100000]
                squeue -h -o '%i %r' | sort
                """)).isEqualTo("1_[1,50000] BeginTime\n1_[50001-59999] JobHeldAdmin\n");
    }

    @Test
    void anImportedConfigurationRunsJobs() {
        Lab.Result result = lab.run("""
                berth site import "$PROJECT/src/test/resources/slurm-conf" >centre.toml; export BERTH_ON=$PWD/centre.toml
                berth site show | diff - centre.toml | grep -c '^[<>] [^#]'
                job -p gpu -C nvlink --gres=gpu:a100:2 --wrap 'echo $SLURMD_NODENAME $SLURM_CPUS_ON_NODE $SLURM_CLUSTER_NAME'
                """);

        assertThat(result.out()).isEqualTo("0\na1 8 fjord\n");
        assertThat(result.err()).contains("berth: left out accounts, QOS and their limits");
    }
}
