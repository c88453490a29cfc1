package berth.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.SharedLab;
import berth.StandInGpus;
import berth.model.Text;
import berth.web.RunningPortal;
import berth.web.api.Client;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A shared service's own port, and a portal on it. {@code $PROMETHEUS} is the folder of prometheus and promtool. */
class PrometheusTest {
    private static final String PROMETHEUS = System.getenv("PROMETHEUS");
    private static final String TOKEN = "0123456789abcdef";
    private static final String HELPERS = """
            token=$BERTH_SHARED_ROOT/etc/berth/token settings=$BERTH_SHARED_ROOT/etc/berth/local.toml
            ask() { curl --noproxy '*' -s -o answer -w '%{http_code}\\n' -H "Authorization: Bearer $1" "${@:2}" || true; }
            """;

    @RegisterExtension
    final SharedLab server = new SharedLab();

    @Test
    void aRealPrometheusScrapesTheServiceAndThePortal() throws IOException {
        Lab.need(PROMETHEUS != null, "$PROMETHEUS");
        int port = freePort();
        server.withGpus(3).out(HELPERS + "(umask 077; echo " + TOKEN + " >$token)");
        StandInGpus.set(server.root(), "0/utilisation", 97);
        server.out("rm $BERTH_HOME/gpus/0/temperature");
        server.start(settings(port));
        server.out("ada", """
                sbatch -J $'a"} 1\\n\\\\\\xff' --gpus=1 --mem=100 --wrap 'sleep 300'; running 1
                sbatch --hold --array=1-7 --gpus=2 --wrap true
                """);

        try (var portal = new RunningPortal(server.root())) {
            server.root().write("prometheus.yml", """
                    global: { scrape_interval: 3s }
                    scrape_configs:
                      - { job_name: service, authorization: { credentials: %s }, static_configs: [targets: ["127.0.0.1:%d"]] }
                      - { job_name: portal, authorization: { credentials: %s }, static_configs: [targets: ["127.0.0.1:%d"]] }
                    """.formatted(
                            TOKEN, port, portal.token(), portal.address().getPort()));
            server.root().write("portal.txt", portal.get("/metrics").body());
            String answers = server.out(HELPERS + """
                    PATH=%s:$PATH at=127.0.0.1:%d
                    ask %s 127.0.0.1:%d/metrics
                    promtool check metrics <answer; promtool check metrics <portal.txt
                    grep -o 'job_name=.*",node' answer
                    prometheus --config.file=prometheus.yml --storage.tsdb.path=data --web.listen-address=$at 2>said &
                    trap "kill $!" EXIT
                    query() { curl --noproxy '*' -s $at/api/v1/query --data-urlencode "query=$1" | grep -oP '(?<=,")[\\d.]+(?="])' | xargs; }
                    await 'sleep 0.3; [[ $(query "sum(up)") == 2 ]]'
                    query 'berth_device_utilisation_ratio{job_id="1", user="ada"}'
                    query 'count by (job) (berth_device_temperature_celsius)'
                    query 'berth_queue_gpus{state="pending", user="ada"}'
                    query 'berth_queue_waiting_jobs{reason="JobHeldUser"}'
                    query 'berth_node_gpus{use="free"}'
                    query 'berth_scheduler_jobs_started_total'
                    """.formatted(Text.shellQuoted(PROMETHEUS), freePort(), TOKEN, port));

            assertThat(answers).isEqualTo("""
                    200
                    job_name="a\\"} 1\\\\x0a\\\\\\\\xff",node
                    0.97 0.97
                    2 2
                    14 14
                    7 7
                    2 2
                    1 1
                    """);
            var api = new Client(portal.address().getPort(), portal.token());
            assertThat(api.get("/jobs/1/log").refusal()).contains("another user's");
            assertThat(api.post("/jobs/1/again").refusal()).startsWith("403 forbidden");
            assertThat(api.get("/devices")
                            .ok()
                            .at("/devices/0/readings/utilisation_percent")
                            .asInt())
                    .isEqualTo(97);
            api.get("/jobs/1/usage").ok();
        }
    }

    @Test
    void thePortFollowsTheSettingsAndNeverKeepsTheServiceFromStarting() throws IOException {
        int port = freePort();
        server.start("");
        server.root().write("table", settings(port));
        assertThat(server.out(HELPERS + """
                at=127.0.0.1:%d good=%s
                listening() { ss -Hltnp | awk -v pid="pid=$pid," 'index($0, pid) { print $4 }' | grep -oP '[\\d.]+(?=]?:\\d+$)' || echo nowhere; }
                refused() { ! scontrol reconfigure 2>said && grep -o "$1" said; }
                pid=$(service_pid); listening
                cp $settings plain; cat table >>$settings
                refused 'is not a file'
                echo short >$token; chmod 644 $token; refused 'other than root can read'
                chmod 600 $token; refused 'one word of 16'
                printf '%%s\\r\\n' $good >$token; chown ada $token; refused 'belongs to ada'
                listening
                chown root $token; scontrol reconfigure; listening
                ask '' $at/metrics; ask ${good}0 $at/metrics; ask '' $at/other; ask '' -I $at/metrics
                ask $good $at/other; ask $good -d x $at/metrics; ask $good $at/metrics
                echo new$good >$token; scontrol reconfigure; ask $good $at/metrics; ask new$good $at/metrics
                echo 'address = "localhost"' >>$settings; refused 'must be an IP address'
                sed -i s/localhost/127.0.0.2/ $settings; scontrol reconfigure; listening
                """.formatted(port, TOKEN))).isEqualTo("""
                nowhere
                is not a file
                other than root can read
                one word of 16
                belongs to ada
                nowhere
                127.0.0.1
                401\n401\n401\n401
                404\n405\n200
                401\n200
                must be an IP address
                127.0.0.2
                """);

        try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            server.configure(settings(taken.getLocalPort()));
            assertThat(server.out(HELPERS + """
                    ! scontrol reconfigure 2>said; grep -o 'cannot listen' said; ask new%s 127.0.0.2:%d/metrics
                    cp $settings taken; cp plain $settings; scontrol reconfigure; ask '' 127.0.0.2:%2$d/metrics; cp taken $settings
                    """.formatted(TOKEN, port))).isEqualTo("cannot listen\n200\n000\n");
            server.out("berth service stop; serve; await 'grep \"not exported: cannot listen\" service.log'");
            assertThat(server.out("ada", "srun -Q echo served")).isEqualTo("served\n");
        }
    }

    private String settings(int port) {
        return "[metrics]\nport = %d\ntoken_file = \"%s\"\n"
                .formatted(port, server.folders().settings().resolveSibling("token"));
    }

    private static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
