package berth.os.proc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class CrewTest {
    @Test
    void itFollowsTheMarkedAndTheirChildrenAndKeepsTheTimeOfThoseWhoEnd() throws Exception {
        String mark = UUID.randomUUID().toString();
        var crew = new Crew(pid -> ProcessInfo.variable(pid, "MARK").equals(Optional.of(mark)));
        Process shell = new ProcessBuilder(
                        "env",
                        "MARK=" + mark,
                        "bash",
                        "-c",
                        "for ((i = 0; i < 50000; i++)); do :; done; env -i sh -c 'echo $$; read _'; exit")
                .start();
        try {
            long unmarked = Long.parseLong(shell.inputReader().readLine());
            Families.Use alive = crew.read();
            assertThat(alive.pids()).containsExactlyInAnyOrder(shell.pid(), unmarked);
            assertThat(alive.cpu()).isPositive();

            shell.getOutputStream().close();
            shell.waitFor();
            assertThat(crew.read()).isEqualTo(new Families.Use(Set.of(), alive.cpu(), 0));
        } finally {
            shell.destroyForcibly();
        }
    }
}
