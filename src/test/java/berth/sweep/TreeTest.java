package berth.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What becomes of the user's files between a submit and the job's end. */
class TreeTest {
    @RegisterExtension
    final Lab lab = Lab.onBox();

    @BeforeEach
    void makeAProject() {
        lab.needProgram("git");
        lab.out("""
                mkdir -p "it's mine"/{src,data} sibling; cd it*; git init -q .
                printf 'data/\\n*.bin\\n' >.gitignore; ln -s ../sibling outside; ln -s src/code inside
                for file in src/code kept rewritten both data/in ../sibling/in old.bin; do echo first >$file; done
                git add .; git -c user.name=n -c user.email=n@example.org commit -qm first
                """);
    }

    @Test
    void resultsLandAndNoEditIsLost() {
        Lab.Result result = lab.run("""
                cd it*; cat >job.sh <<'END'
                #!/bin/bash
                cd "$SLURM_SUBMIT_DIR"; cat src/code inside data/in outside/in ../sibling/in late.bin | xargs; ls late.py 2>/dev/null
                for file in rewritten both clash data/out ../beside $'-odd\\n\\xe9' draft; do echo job >./"$file"; done
                mv draft old.bin; rm kept; mkdir -p deep/er empty; cp -p src/code deep/er/copy; ln -s "$PWD/deep" latest
                END
                berth run --detach --hold --snapshot job.sh >/dev/null
                for file in src/code both clash late.bin late.py; do echo user >$file; done
                scontrol release 1; berth run -Q --attach last
                cat kept src/code rewritten both both.berth-1 clash clash.berth-1 data/out ../beside ./-odd* old.bin latest/er/copy | xargs
                ls -d empty; ls .berth-snapshots
                """);

        assertThat(result.out())
                .as(result.err())
                .startsWith("first first first first first user\n")
                .endsWith("\nfirst user job user job user job job job job job first\nempty\n")
                .doesNotContain("late.py");
        assertThat(result.err()).contains("both was also changed in the project, so the job's version is both.berth-1");
    }

    @Test
    void aCopyStaysUntilItsJobHasEndedAndItsResultsHaveLanded() {
        assertThat(lab.out("""
                cd it*; copies() { ls .berth-snapshots | wc -l; }
                berth run --detach --snapshot --wrap 'trap "echo usr1 >signalled" USR1; echo saved >result; echo $PPID >data/keeper; while :; do sleep 0.05; done' >/dev/null
                await 'test -s data/keeper'; scancel -b -s USR1 1; await 'ls .berth-snapshots/*/copy/*/signalled'
                berth run -Q --snapshot -- true; copies
                kill -KILL $(cat data/keeper); ended 1; ls result 2>/dev/null || echo not yet
                berth run -Q --snapshot -- cat result signalled; copies
                """)).isEqualTo("1\nnot yet\nsaved\nusr1\n0\n");
    }

    @Test
    void aJobInASnapshotHasItsSurroundingsAndLandsResultsWhenCancelled() {
        assertThat(lab.out("""
                cd it*/data; greet() { echo hello; }; export -f greet; export name=mine project=mine
                printf '#!/bin/bash\\n#SBATCH -c 3\\n' >job.sh; cat >>job.sh <<'END'
                trap 'echo once >>../ending; exit' TERM
                echo $(greet) $name $project $SLURM_CPUS_PER_TASK "$1" $(cat in) $(srun cat ../kept) >../seen
                touch "$BERTH_PROJECT/up"; while :; do sleep 0.05; done
                END
                berth run --detach --hold --snapshot job.sh 'a  b' >/dev/null; echo edited >../kept; scontrol release 1
                await 'ls ../up'; cancel 1; cat ../seen ../ending
                """)).isEqualTo("hello mine mine 3 a  b first first\nonce\n");
    }

    @Test
    void aJobThatASignalKillsEndsByThatSignal() {
        assertThat(lab.out("""
                cd it*; berth run --detach --snapshot --wrap 'touch data/up; exec sleep 1000' >/dev/null
                await 'ls data/up'; cancel 1; sacct -nP -j 1.batch -o ExitCode
                """)).isEqualTo("0:15\n");
    }

    @Test
    void aResultThatCannotLandKeepsItsCopy() {
        Lab.Result result = lab.run("""
                cd it*; berth run --snapshot --wrap 'mkdir out; echo result >out/1; touch "$BERTH_PROJECT/out"'; echo $?
                berth run --snapshot -- true 2>&1 | grep -c 'made a folder'
                rm out; bash "$PWD"/.berth-snapshots/*/snapshot.sh remove; cat out/1; ls .berth-snapshots
                """);

        assertThat(result.out()).endsWith("\n125\n1\nresult\n");
        assertThat(result.err())
                .contains("stays, since it holds files that the project lacks", "to give those files up: rm -rf ")
                .containsOnlyOnce("the job made a folder out, and the project has a file of that name")
                .doesNotContain("mkdir");
    }

    @Test
    void aSnapshotThatCannotBeTakenQueuesNothing() {
        Lab.Result result = lab.run("""
                berth run --snapshot 2G job.sh; berth run --snapshot -- true; echo $?
                cd it*; mkdir weights; truncate -s 300M weights/big
                berth run --snapshot -- true; echo $?; ls .berth-snapshots; sacct -n
                """);

        assertThat(result.out()).isEqualTo("125\n125\n");
        assertThat(result.err())
                .contains(
                        "write --snapshot=2G",
                        "is in no git work tree",
                        "the limit is 256M",
                        "weights (300",
                        "--snapshot=301M");
    }

    @Test
    void aJobsOwnResultsDoNotKeepItFromRunningAgain() {
        Lab.Result result = lab.run("""
                cd it*; berth run -Q --snapshot=1M --wrap 'stat -c %F kept model.pt 2>/dev/null | xargs; echo ${BERTH_PROJECT:+copy}; truncate -s 2M model.pt'
                berth run -Q --again last; berth run -Q --again last --no-snapshot
                """);

        assertThat(result.out())
                .as(result.err())
                .isEqualTo("regular file\ncopy\nregular file symbolic link\ncopy\nregular file regular file\n\n");
        assertThat(result.err()).contains("no room for 1 untracked file, so the job uses the project's own: model.pt");
    }

    @Test
    void whyAndReportTellOfChangesBeforeAStartAndOfNoOthers() {
        String said = lab.out("""
                cd it*; printf '#!/bin/bash\\n# a comment\\necho line $LINENO\\n' >job.sh
                touch train.py loss.csv said-2.txt
                berth run --detach --hold --array=1-2 -e said-%a.txt job.sh >/dev/null; echo 1 | tee loss.csv >said-2.txt
                touch kept; scontrol release 1_1; ended 1_1
                echo second | tee train.py >src/code; rm both; scontrol release 1_2; ended 1
                git checkout -q .; echo later >kept
                cat slurm-1_2.out; git rev-parse HEAD | cut -c1-10
                berth why last_1 --json | grep changed_files; berth report last
                """);

        assertThat(said)
                .startsWith("line 3\n")
                .contains(
                        "submitted at commit " + said.lines().toList().get(1) + ", with uncommitted changes\n",
                        "\"changed_files\" : [ ]",
                        "the tree changed between submit and start of 1 task (1_2): both, src/code, train.py\n");
    }
}
