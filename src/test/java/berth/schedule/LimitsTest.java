package berth.schedule;

import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.model.Account;
import berth.model.Cap;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.Limits;
import berth.model.Policy;
import berth.model.Reason;
import berth.model.Refusal;
import berth.model.Site;
import berth.model.TimeLimit;
import berth.model.UserLimits;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Several people on one server with 8 GPUs. */
class LimitsTest {
    private static final Limits TWO_GPUS = Limits.NONE.withInAll(Cap.NONE.withGpus(2L));
    private static final Policy CAPPED = Policy.DEFAULT.withUsers(new UserLimits(TWO_GPUS, Map.of()));

    @Test
    void aUserAtTheirCapWaitsAndHoldsUpNobody() {
        var box = server(CAPPED.withUsers(new UserLimits(TWO_GPUS, Map.of("cy", Limits.NONE))));
        JobId first = box.submitAs("ann", "--gpus=2");
        JobId more = box.submitAs("ann", "--gpus=1");
        JobId cpusOnly = box.submitAs("ann", "-c 1");
        JobId bo = box.submitAs("bo", "--gpus=2");
        JobId cy = box.submitAs("cy", "--gpus=4");

        assertThat(box.running()).containsExactly(first, cpusOnly, bo, cy);
        assertThat(box.why(more)).isEqualTo("AssocGrpGRES");
        box.finish(first);
        assertThat(box.running()).contains(more);
    }

    @Test
    void moreKindsOfJobThanBackfillLooksAtHideNobodyElses() {
        var box = server(CAPPED.withWeights(null));
        JobId first = box.submitAs("ann", "--gpus=2");
        List<JobId> capped = box.submitAll(
                "ann", IntStream.rangeClosed(1, Turns.DEPTH + 2).mapToObj(minutes -> "--gpus=1 -t" + minutes));
        JobId bo = box.submitAs("bo", "--gpus=2");

        assertThat(box.running()).containsExactly(first, bo);
        assertThat(box.reason(capped.getLast())).isEqualTo(new Reason.Behind(capped.get(Turns.DEPTH - 1)));

        box.finish(first);
        assertThat(box.running()).containsExactly(capped.get(0), capped.get(1), bo);
    }

    @Test
    void neitherAnotherAccountNorAWholeNodeGetsRoundAUsersCap() {
        var box = server(CAPPED.withAccounts(List.of(Account.open("one"), Account.open("two"))));
        box.submitAs("ann", "--gpus=2 -A one");

        assertThat(box.why(box.submitAs("ann", "--gpus=1 -A two"))).isEqualTo("AssocGrpGRES");
        assertThatThrownBy(() -> box.submitAs("bo", "--exclusive")).hasMessage("""
                the job needs 8 GPUs, and user bo may have 2 GPUs at most
                that limit does not hold with --partition=spare, where jobs may be preempted""");
    }

    @Test
    void aUsersShardsGatherOnAsManyGpusAsTheCapAllows() {
        var box = server(CAPPED);
        List<JobId> jobs = IntStream.range(0, 9)
                .mapToObj(_ -> box.submitAs("ann", "--gres=shard:1"))
                .toList();

        assertThat(box.running()).isEqualTo(jobs.subList(0, 8));
        assertThat(box.running().stream()
                        .flatMap(job -> box.allocation(job).sharedGpus())
                        .distinct())
                .hasSize(2);
        assertThat(box.why(jobs.getLast())).isEqualTo("AssocGrpGRES");
    }

    @Test
    void workBeyondTheCapUsesIdleGpusAndGivesThemBack() {
        var box = server(CAPPED);
        JobId spare = box.submitAs("ann", "--gpus=4 -p spare");
        JobId own = box.submitAs("ann", "--gpus=2 -p all,spare");
        JobId overflow = box.submitAs("ann", "--gpus=2 -p all,spare");
        assertThat(box.job(own).partitions()).containsExactly("all");
        assertThat(box.job(overflow).partitions()).containsExactly("spare");

        JobId bo = box.submitAs("bo", "--gpus=2");
        box.advance(1);
        assertThat(box.running()).containsExactly(spare, own, bo);
    }

    @Test
    void aUsersSmallJobsDoNotUseUpTheLimitThatTheirFirstInLineNeeds() {
        var box = server(CAPPED);
        box.submitAs("bo", "-c 60 -t 30");
        JobId first = box.submitAs("ann", "--gpus=2 -c 8");
        JobId slow = box.submitAs("ann", "--gpus=1 -c 1 -t 60");
        JobId quick = box.submitAs("ann", "--gpus=1 -c 1 -t 20");

        assertThat(box.reason(slow)).isEqualTo(new Reason.Behind(first));
        box.advance(30);
        assertThat(List.of(box.startedAt(quick), box.startedAt(first))).containsExactly(0L, 30L);
    }

    @Test
    void anAccountsLimitsCountAllItsUsers() {
        Account team = Account.open("team").withLimits(TWO_GPUS.withMaxSubmitted(3));
        var box = server(Policy.DEFAULT.withAccounts(List.of(team, Account.open("other"))));
        box.submitAs("ann", "--gpus=2");
        JobId waits = box.submitAs("bo", "--gpus=1 --array=1-2");
        JobId elsewhere = box.submitAs("cy", "--hold -A other");

        assertThat(box.why(waits)).isEqualTo("AssocGrpGRES");
        String full = "account team allows 3 jobs in the queue; its users have 3 there, and this is 1 more";
        assertThatThrownBy(() -> box.submitAs("cy", "-c 1")).hasMessage(full);
        assertThatThrownBy(() -> box.change(changes -> changes.update(
                        JobRef.of(elsewhere),
                        job -> job.request()
                                .withQueueing(job.request().queueing().withAccount("team")))))
                .hasMessage(full);
    }

    @Test
    void theShortestTimeLimitIsTheDefaultAndTheMost() {
        var box = server(Policy.DEFAULT
                .withUsers(new UserLimits(Limits.NONE, Map.of("ann", Limits.NONE.withMaxTime(new TimeLimit(30)))))
                .withAccounts(List.of(Account.open("team").withLimits(Limits.NONE.withMaxTime(new TimeLimit(90))))));

        assertThat(box.job(box.submitAs("ann", "-c 1")).demand().timeLimit()).isEqualTo(new TimeLimit(30));
        assertThat(box.job(box.submitAs("bo", "-c 1")).demand().timeLimit()).isEqualTo(new TimeLimit(90));
        assertThatThrownBy(() -> box.submitAs("ann", "-t 31 -p spare"))
                .isInstanceOf(Refusal.class)
                .hasMessage("user ann may have 30 minutes at most; use --time=30 or less");
    }

    @Test
    void whoeverHasHadTheFewestGpuHoursGoesFirstWhateverTheirCpus() {
        var box = server(Policy.DEFAULT.withWeights(Policy.Weights.BY_GPU_TIME));
        box.submitAs("ann", "--gpus=2 -c 2 -t 600");
        box.submitAs("bo", "--gpus=1 -c 50 -t 600");
        box.submitAs("cy", "--gres=shard:2 -c 1 -t 600");
        box.submitAs("di", "-c 8 -t 600");
        List<JobId> next = List.of("ann", "bo", "cy", "di").stream()
                .map(user -> box.submitAs(user, "--exclusive --gpus=8 -t 1"))
                .toList();

        box.advance(610);
        assertThat(next.stream().map(box::startedAt)).containsExactly(603L, 602L, 601L, 600L);
    }

    private static Story server(Policy policy) {
        Site site = Story.site(Story.node("box", 64, 1, nCopies(8, "a100").toArray(String[]::new)));
        return Story.on(site.withPolicy(policy)
                .withPartitions(site.partitions().stream()
                        .map(each -> each.withBeyondLimits(each.name().equals("spare")))
                        .toList()));
    }
}
