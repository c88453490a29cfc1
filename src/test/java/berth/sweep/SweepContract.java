package berth.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** A sweep's whole life, which is the same on every target. */
abstract class SweepContract {
    /** A project whose train.sh fails for each tenth run, and waits at a gate from the third on. */
    private static final String PROJECT = """
            git init -q .; git config user.name n; git config user.email n@example.org
            mkdir data; echo corpus >data/in; printf 'data/\\ngate\\nsaid\\n' >.gitignore; echo run,code >table.csv
            cat >train.sh <<'END'
            [ $1 -lt 3 ] || until [ -e "$BERTH_PROJECT/gate" ]; do sleep 0.1; done
            [ $(($1 % 10)) != 0 ] || { echo "Error: bad seed $1" >&2; exit 3; }
            mkdir -p out; echo "old $(cat data/in)" >out/$1; echo $1,old >>table.csv
            END
            seq -f 'sh train.sh %g' $TASKS >runs.txt; git add .; git commit -qm first
            """;

    abstract Lab lab();

    /** A multiple of 10. -Dsweep.tasks=200 runs the full sweep on any target. */
    abstract int usualTasks();

    @Test
    void aSweepKeepsItsCodeThroughAnEditAndItsRepairUsesTheEdit() {
        int tasks = Integer.getInteger("sweep.tasks", usualTasks());
        lab().needProgram("git");
        Lab.Result result =
                lab().runFor(Duration.ofSeconds(150 + 5L * tasks), "set -e; TASKS=" + tasks + "\n" + PROJECT + """
                berth run --snapshot --array=%16 --mem=100M --each runs.txt >/dev/null 2>said & run=$!
                await 'test -e out/1 -a -e out/2 || ! kill -0 $run'
                sed -i '2d; s/old/new/g' train.sh; touch gate
                wait $run || echo $?
                cat said >&2
                cat out/* | sort | uniq -c | xargs
                $(sed -n 's/.*did not complete: //p' said) >/dev/null
                cat out/* | sort | uniq -c | xargs
                tail -n +2 table.csv | cut -d, -f1 | sort -n | cmp - <(seq $TASKS)
                git status --porcelain | grep -v slurm- | xargs; ls .berth-snapshots
                """);

        int bad = tasks / 10;
        assertThat(result.out()).as(result.err()).isEqualTo("""
                3
                %1$d old corpus
                %2$d new corpus %1$d old corpus
                M table.csv M train.sh ?? out/
                """.formatted(tasks - bad, bad));
        assertThat(result.err())
                .containsPattern("line (\\d+): sh train.sh \\1\nberth:   \\| Error: bad seed \\1\n")
                .containsPattern("array \\d+: %d COMPLETED, %d FAILED".formatted(tasks - bad, bad))
                .containsPattern("array \\d+: %d COMPLETED\n".formatted(bad));
    }
}
