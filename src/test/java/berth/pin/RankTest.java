package berth.pin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.model.Problem;
import berth.model.Text;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RankTest {
    private static final String SRUN = "SLURM_LOCALID=0 SLURM_STEP_TASKS_PER_NODE=1 ";
    private static final String OPEN_MPI = "OMPI_COMM_WORLD_LOCAL_RANK=2 OMPI_COMM_WORLD_LOCAL_SIZE=4 ";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            A=b                                                                 |          | 0 | 1
            SLURM_LOCALID=0 SLURM_TASKS_PER_NODE=8                              |          | 0 | 1
            SLURM_LOCALID=2 SLURM_NODEID=2 SLURM_STEP_TASKS_PER_NODE=4(x2),3,1  | SRUN     | 2 | 3
            SLURM_LOCALID=2 SLURM_NODEID=1 SLURM_STEP_TASKS_PER_NODE=4(x2),3,1  | SRUN     | 2 | 4
            OMPI_COMM_WORLD_LOCAL_RANK=1 OMPI_COMM_WORLD_LOCAL_SIZE=2           | OPEN_MPI | 1 | 2
            MPI_LOCALRANKID=3 MPI_LOCALNRANKS=8 SLURM_LOCALID=0                 | HYDRA    | 3 | 8
            PALS_LOCAL_RANKID=5 PALS_LOCAL_SIZE=12                              | PALS     | 5 | 12
            PALS_LOCAL_RANKID=5                                                 | PALS     | 5 |
            LOCAL_RANK=1 LOCAL_WORLD_SIZE=4 MPI_LOCALRANKID=0 MPI_LOCALNRANKS=1 | TORCHRUN | 1 | 4
            """)
    void eachLauncherHasItsOwnVariables(String variables, Launcher launcher, int local, Integer count) {
        assertThat(Rank.of(parse(variables), List.of()))
                .isEqualTo(new Rank(launcher, local, count, launcher == Launcher.TORCHRUN, null));
    }

    @Test
    void theNearestLauncherCounts() {
        var wrapper = new Ancestor(parse(SRUN + OPEN_MPI), 1);
        var daemon = new Ancestor(parse(SRUN), 8);
        assertThat(Rank.of(parse(SRUN + OPEN_MPI), List.of(wrapper, daemon, new Ancestor(Map.of(), 64))))
                .isEqualTo(new Rank(Launcher.OPEN_MPI, 2, 4, false, daemon));

        var mpiexec = new Ancestor(parse(OPEN_MPI), 8);
        assertThat(Rank.of(parse(OPEN_MPI + "MPI_LOCALRANKID=1 MPI_LOCALNRANKS=2"), List.of(mpiexec, daemon)))
                .isEqualTo(new Rank(Launcher.HYDRA, 1, 2, false, mpiexec));
    }

    @Test
    void aScriptThatCopiesTheRankForPyTorchIsNoLauncher() {
        var mpirun = new Ancestor(Map.of(), 8);
        assertThat(Rank.of(parse(OPEN_MPI + "LOCAL_RANK=2"), List.of(new Ancestor(parse(OPEN_MPI), 1), mpirun)))
                .isEqualTo(new Rank(Launcher.OPEN_MPI, 2, 4, true, mpirun));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "LOCAL_RANK=-1",
                "LOCAL_RANK=one",
                "LOCAL_RANK=4 LOCAL_WORLD_SIZE=4",
                "LOCAL_RANK=0 LOCAL_WORLD_SIZE=0",
                "LOCAL_RANK=0 LOCAL_WORLD_SIZE=99999999999",
                "SLURM_LOCALID=0 SLURM_NODEID=2 SLURM_STEP_TASKS_PER_NODE=1(x2)",
                "SLURM_LOCALID=0 SLURM_STEP_TASKS_PER_NODE=(x2)"
            })
    void nonsenseIsRefused(String variables) {
        assertThatThrownBy(() -> Rank.of(parse(variables), List.of()))
                .isInstanceOf(Problem.class)
                .hasMessageContaining("left over");
    }

    private static Map<String, String> parse(String variables) {
        return Text.words(variables, ' ').stream()
                .map(each -> Text.split(each, '='))
                .collect(Collectors.toMap(List::getFirst, List::getLast));
    }
}
