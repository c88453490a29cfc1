package berth.view;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlurmReasonsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            QOSMaxJobsPerUserLimit         | with it there would be more running jobs than its QOS allows each user
            AssocMaxSubmitJobLimit         | with it there would be more queued jobs than its account allows each user
            MaxGRESPerAccount              | with it there would be more GPUs or other GRES than its QOS allows each account
            AssocGrpCPURunMinutesLimit     | with it there would be more time on CPUs than its account allows all its jobs
            AssocGrpBillingMinutes         | its account has too little left of its allowance of time on billing units
            QOSMaxWallDurationPerJobLimit  | it asks for more time than its QOS allows one job, so it will not start
            AssocMaxMemPerNode             | it asks for more memory than its account allows one job on a node
            QOSMinCpuNotSatisfied          | it is below the least that its QOS takes of CPUs
            MaxMemPerLimit                 | it asks for more memory than a CPU or a node may have
            ReqNodeNotAvail, Reserved for maintenance | nodes that it needs are down or reserved
            launch failed requeued held    | it was requeued and held; `scontrol release 7` lets it start
            Reservation course was deleted | its reservation is gone
            """)
    void slurmsWordFollowsWhatItMeans(String said, String meaning) {
        assertThat(SlurmReasons.explain(said, "7")).startsWith(meaning).endsWith(" (" + said + ")");
    }

    @ParameterizedTest
    @CsvSource({"QOSMaxQubitsPerJob", "Job", "burst_buffer/lua: no pool"})
    void oneThatIsNotKnownIsShownAsItIs(String said) {
        assertThat(SlurmReasons.explain(said, "7")).isEqualTo("Slurm says: " + said);
    }
}
