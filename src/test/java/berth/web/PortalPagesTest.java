package berth.web;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One portal, on a rehearsal of 1,200 nodes. Each test keeps to jobs of its own. */
class PortalPagesTest {
    private static final String SITE = """
            version = 1
            name = "campus"
            module_paths = ["%s/sites/p100/core"]
            [[nodes]]
            names = "a[001-600]"
            cpus = 32
            memory = "256G"
            gpus = 4
            gpu_type = "a100"
            features = ["fast"]
            [[nodes]]
            names = "k[001-400]"
            cpus = 8
            memory = "32G"
            gpus = 2
            gpu_type = "k80"
            [[nodes]]
            names = "plain[001-200]"
            cpus = 8
            memory = "32G"
            [[partitions]]
            name = "mixed"
            nodes = "a[001-008],plain[001-200]"
            [[partitions]]
            name = "new"
            nodes = "a[001-600]"
            default = true
            [[partitions]]
            name = "old"
            nodes = "k[001-400]"
            max_time = "2:00:00"
            [[background_jobs]]
            partition = "old"
            nodes = "k001"
            time = "100"
            """.formatted(Lab.PROJECT);

    private static Lab lab;
    private static RunningPortal portal;

    @BeforeAll
    static void start() throws IOException {
        lab = Lab.onBox().open();
        Files.writeString(Path.of(lab.out("printf %s $BERTH_ON")), SITE);
        portal = new RunningPortal(lab);
    }

    @AfterAll
    static void stop() {
        try {
            portal.close();
        } finally {
            lab.close();
        }
    }

    @Test
    void itPrintsTheAddressAndTheTunnel() {
        int port = portal.address().getPort();
        assertThat(portal.address().toString())
                .matches("http://berth-\\p{XDigit}{20}\\.localhost:\\d+/\\?token=\\p{XDigit}{48}");
        assertThat(shell("cat portal.said"))
                .contains("ssh -N ", "-L " + port + ":127.0.0.1:" + port)
                .doesNotContain(portal.token());
    }

    @Test
    void theOverviewDrawsNodesSmallerTheMoreThereAre() {
        shell("scontrol update NodeName=a600 State=DRAIN Reason='<b>fan'");
        String all = portal.await("/", "&lt;b&gt;fan");
        assertThat(all).contains("Rehearsal", "4 × a100", "of 2,400 GPUs free").doesNotContain("<b>fan");
        assertThat(found(all, "href=\"/nodes/(\\w+)\"")).hasSize(1200);
        assertThat(found(page("/?partition=mixed"), "class=\"(chip)\"")).hasSize(8);
        assertThat(page("/?find=out+of+service"))
                .contains("a600", "no job runs on these nodes")
                .doesNotContain("a599");
        assertThat(found(page("/?find=K01&partition=old"), "class=\"(chip)\"")).hasSize(10);
        assertThat(found(page("/?find=a007"), "class=\"(model)\"")).hasSize(4);
        assertThat(page("/?find=a007&partition=old")).contains("No node matches");
        assertThat(page("/nodes/k001")).contains("Running");
    }

    @Test
    void jobsAreFilteredSortedAndPaged() {
        shell("for n in {101..155}; do sbatch -Q -H -J Sweep$n -p old --wrap true; done; scancel -n Sweep110");
        assertThat(names("find=sweep")).hasSize(50).startsWith("Sweep155");
        assertThat(names("find=sweep&page=2"))
                .containsExactly("Sweep105", "Sweep104", "Sweep103", "Sweep102", "Sweep101");
        assertThat(names("find=sweep11&sort=name&show=waiting"))
                .hasSize(9)
                .startsWith("Sweep111")
                .isSorted();
        assertThat(names("find=sweep&show=cancelled")).containsExactly("Sweep110");
        assertThat(page("/jobs?find=sweep")).contains("1–50 of 55", "href=\"/jobs?find=sweep&amp;page=2\">Next");
        assertThat(page("/jobs?find=sweep&page=3")).contains("Past the last page");
        for (String nothing :
                List.of("find=sweep&partition=new", "find=sweep&user=ada", "find=sw%25p", "find=%27%22%3E%00")) {
            assertThat(page("/jobs?" + nothing)).contains("No job matches");
        }
    }

    @Test
    void aLogOfTenGigabytesOpensAtItsEnd() {
        String id = shell("""
                job --wrap 'printf "first\\n"; printf "<b>\\033[31mred\\033[0m\\xff\\nhalf" >&2' -e big >/dev/null
                mv big end; truncate -s 10G big; cat end >>big; echo $id
                """);
        portal.await("/jobs/" + id, "Completed");
        JsonNode last = json(portal.get("/jobs/" + id + "/log?stream=error")).get("chunk");
        assertThat(last.get("start").asLong()).isGreaterThan((10L << 30) - (1 << 20));
        assertThat(last.get("lines").asString()).isEqualTo("&lt;b&gt;<span class=\"red\">red</span>\\xff\n");
        assertThat(last.get("open").asString()).isEqualTo("half\n");
        HttpResponse<String> download = portal.get("/jobs/" + id + "/output");
        assertThat(download.body()).isEqualTo("first\n");
        assertThat(download.headers().firstValue("Content-Disposition").orElseThrow())
                .startsWith("attachment");
    }

    @Test
    void noFileIsServedButAJobsOwnOutput() {
        String id = shell("echo private >secret; sbatch --parsable -H -o secret --wrap true");
        assertThat(portal.get("/jobs/" + id + "/output?stream=secret").statusCode())
                .isEqualTo(404);
        assertThat(page("/jobs/" + id + "/log")).contains("once the job starts").doesNotContain("private");
        String anothers = shell("squeue -h -w k001 -o %i");
        assertThat(portal.get("/jobs/" + anothers + "/output").body()).contains("is another user&#39;s");
        assertThat(page("/jobs/" + anothers)).doesNotContain("id=\"log\"");
    }

    @Test
    void theFormOffersWhatThePartitionHasAndRewritesOnlyItsOwnDirective() {
        String script = "#!/bin/bash\r\n#SBATCH -t 60 --gpus=2 # mine\r\n#SBATCH -p new\r\nmodule purge\r\ntrue\r\n";
        JsonNode old = edit(script, "partition", "old");
        assertThat(old.get("script").asString())
                .isEqualTo(script.replace("\r", "").replace("-p new", "-p old"));
        assertThat(old.get("fields").asString())
                .contains("k80", "GPUs in all", "selected>1 hour", ">2 hours")
                .doesNotContain("a100", "fast", "4 hours");
        assertThat(edit(script, "", "").get("fields").asString()).contains("a100", "fast", "4 hours");
        assertThat(edit(script, "gpu-type", "a100").get("script").asString()).contains("-t 60 --gpus=a100:2 # mine");
        assertThat(edit(script, "partition", "").get("script").asString()).doesNotContain("-p");
        assertThat(edit(script, "job-name", "a\n#b\"").get("script").asString())
                .contains("#SBATCH --job-name=\"a #b\\\"\"\n");
    }

    @Test
    void aModuleIsLoadedAfterThoseThatItNeeds() {
        Lab.need(Files.exists(Path.of("/usr/share/lmod")), "Lmod");
        String module =
                found(page("/new/modules"), "value=\"(OpenMPI/[^\"]+)\"").getFirst();
        assertThat(edit("#!/bin/bash\n#SBATCH -t 1\ntrue", "module", module)
                        .get("script")
                        .asString())
                .matches("#!/bin/bash\n#SBATCH -t 1\nmodule load GCC/\\S+ " + module + "\ntrue\n");
    }

    @Test
    void usageSumsWhatRan() {
        String id = shell("job --gres=gpu:2 --wrap true >/dev/null; echo $id");
        assertThat(portal.await("/jobs/" + id, "simulated GPUs have no readings"))
                .contains(" --wrap</span>");
        assertThat(portal.await("/usage?days=30&user=" + shell("id -un"), "figures"))
                .contains("GPU-hours", "on simulated GPUs", "Hours by user", "no idle share or energy")
                .doesNotContain("GPU energy");
        portal.await("/usage?user=daemon", "Nothing ran in these 7 days");
    }

    @Test
    void badInputGetsItsCause() {
        Map.of(
                        "/jobs/%3Cb%3E", "no job has the id &#39;&lt;b&gt;&#39;",
                        "/jobs/999999", "there is no job 999999",
                        "/jobs?page=0", "give a number from 1",
                        "/jobs?sort=colour", "give one of: id, name",
                        "/nodes/none", "there is no node none",
                        "/usage?days=1", "days cannot be 1; give one of: 7, 30, 90",
                        "/new?from=999999", "there is no job",
                        "/nowhere", "no page at this address")
                .forEach((path, cause) -> assertRefused(portal.get(path), cause));
        assertRefused(portal.post("/new", Map.of()), "was not queued");
        assertRefused(portal.post("/new", Map.of("script", "#!/bin/sh\ntrue", "folder", "none")), "there is no folder");
        assertRefused(portal.post("/new", Map.of("script", "#!/bin/sh\ntrue", "folder", "\0")), "NUL");
        assertRefused(
                portal.post("/new/check", Map.of("script", "#".repeat(1 << 20) + "x".repeat(4 << 20))),
                "larger than 4 MB");
        assertRefused(portal.post("/new/edit", Map.of("field", "uid")), "no field uid");
    }

    private static void assertRefused(HttpResponse<String> answer, String cause) {
        assertThat(answer.statusCode()).as(answer.uri().toString()).isBetween(400, 499);
        assertThat(answer.body()).contains(cause);
    }

    private static JsonNode edit(String script, String field, String value) {
        return json(portal.post("/new/edit", Map.of("script", script, "field", field, "value", value)));
    }

    private static JsonNode json(HttpResponse<String> answer) {
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
        return JsonMapper.shared().readTree(answer.body());
    }

    private static List<String> names(String filter) {
        return found(page("/jobs?" + filter), "<bdi>(.*?)</bdi>");
    }

    private static List<String> found(String page, String pattern) {
        return Pattern.compile(pattern)
                .matcher(page)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private static String page(String path) {
        return portal.await(path, "");
    }

    /** A lab runs one set of lines at a time. */
    private static synchronized String shell(String lines) {
        return lab.out(lines).strip();
    }
}
