package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.SharedLab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Whatever ada does to the service, she meets a limit of her own, and bob is served. */
class FloodTest {
    private static final String SUBMIT = "sbatch -Q -H --wrap true";

    @RegisterExtension
    final SharedLab server = new SharedLab();

    @Test
    void twoHundredClientsOfTwentyUsersAreAllAnsweredAtOnce() {
        server.start("");
        // Each sbatch waits for its script until all have connected.
        assertThat(server.out("""
                mkfifo -m 666 script; exec 3<>script
                for user in u{1..20}; do
                  as $user bash -c 'for _ in {1..10}; do (cat; printf "#!/bin/sh\\ntrue\\n") <&4 | sbatch -H --parsable & done; wait' \\
                    3>&- 4<script >$user.ids &
                done
                await '(( $(ls -l /proc/'$(service_pid)'/fd | grep -c socket:) > 200 ))'
                exec 3>&-
                await '[[ $(sort -u u*.ids | wc -l) == 200 ]]'
                squeue -h -o %u | sort | uniq -c | awk '{ print $1 }' | uniq -c | xargs
                """)).isEqualTo("20 10\n");
    }

    @Test
    void eachLimitRefusesItsOwnUserAloneAndSaysWhy() {
        server.start("""
                [service_limits]
                commands = 12
                followers = 3
                transit_size = "1M"
                queued_jobs = 5
                stored_size = "1M"
                """);
        followersDoNotCountAgainstCommands();
        unreadListingsLeaveRoomForOrders();
        silentConnectionsAreCounted();
        largeRequestsAndLongQueuesAreRefused();
    }

    private void followersDoNotCountAgainstCommands() {
        server.out("ada", """
                for _ in 1 2 3; do sbatch -W -H --wrap true &>/dev/null & done
                await '[[ $(squeue -h --me | wc -l) == 3 ]]'
                """);
        for (String command : new String[] {"sbatch -W --wrap true", "srun true"}) {
            assertThat(server.run("ada", command).err()).contains("limit of 3 commands that wait for jobs");
        }
        assertThat(server.out("ada", "squeue -h --me | wc -l")).isEqualTo("3\n");
        assertThat(server.out("bob", "srun echo served")).isEqualTo("served\n");
    }

    private void unreadListingsLeaveRoomForOrders() {
        server.out("ada", """
                sbatch -Q -H --array=1-2000 --wrap true
                for n in {1..8}; do squeue -r -o %1000i | { head -c 1 >reading.$n; exec sleep 1000; } &>/dev/null & echo $! >>pagers; done 2>/dev/null
                await '[[ $(cat reading.* | wc -c) == 8 ]]'
                """);
        assertThat(server.run("ada", "squeue").err()).contains("8 listings whose output is not being read");
        server.out("ada", SUBMIT);
        assertThat(server.out("bob", "squeue -h -r | wc -l")).isEqualTo("2004\n");
        server.out("ada", "kill $(cat pagers); await squeue");
    }

    private void silentConnectionsAreCounted() {
        server.out("ada", """
                mkfifo script; exec 3<>script
                for _ in {1..30}; do sbatch <script 3>&- &>>refusals & done
                await '(( $(wc -l <refusals) >= 18 ))'
                sleep 1000 &>/dev/null & echo $! >writer
                """);
        assertThat(server.run("ada", "squeue").err())
                .startsWith("squeue: error: you have reached the limit of 12 commands at once");
        assertThat(server.run("ada", "berth gpus").err()).contains("limit of 12 commands at once");
        server.out("bob", SUBMIT + "; squeue");
        server.out("ada", "kill $(cat writer); await '[[ $(wc -l <refusals) -ge 30 ]]'; await squeue");
    }

    private void largeRequestsAndLongQueuesAreRefused() {
        assertThat(server.run("ada", SUBMIT).err()).contains("limit of 5 jobs in the queue");
        server.out("ada", "scancel --me; " + SUBMIT);

        String script = "{ echo '#!/bin/sh'; yes '# padding' | head -c %d; } | sbatch -Q -H";
        assertThat(server.run("cy", script.formatted(2_000_000)).err()).contains("transit_size");
        server.out("cy", script.formatted(600_000) + "; " + script.formatted(600_000) + "; scancel --me");
        assertThat(server.run("cy", SUBMIT).err()).contains("stored_size");
        server.out("crash; serve");
        assertThat(server.run("cy", SUBMIT).err()).contains("stored_size");
        server.out("bob", SUBMIT);
    }
}
