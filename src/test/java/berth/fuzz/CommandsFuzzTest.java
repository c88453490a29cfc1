package berth.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import berth.Lab;
import berth.model.Text;
import berth.os.Frame;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Slurm's commands and the socket's frames, through a real service. Whatever comes, it must answer or refuse, and live. */
class CommandsFuzzTest {
    private static final int MUTATIONS = 50;
    private static final String SCRIPT = "#!/bin/sh\ntrue\n";

    @RegisterExtension
    final Lab lab = Lab.onBox();

    private Client client;

    @Test
    void nothingThatAClientSendsHarmsTheService() throws IOException {
        List<String> service = lab.out("""
                grep -v first_job_id $PROJECT/examples/mixed.toml >$BERTH_ON
                submit() { sbatch -Q -A nn9999k -t 600 --mem=1G -o /dev/null "$@"; }
                submit -W --wrap 'srun true'; submit -p accel --gpus=1 --wrap 'srun sleep 6000'
                submit -H -a 1-9 --wrap true; submit -d afterok:2 --wrap true
                running 2; service_pid; dirname $BERTH_HOME/*/*/socket
                """).lines().toList();
        client = new Client(Path.of(service.get(1)), Long.parseLong(service.get(0)));
        assertSoftly(softly -> {
            for (String command : List.of("squeue", "sinfo", "sacct", "sstat", "sprio", "sshare", "sacctmgr")) {
                softly.check(() -> fuzz(command));
            }
            softly.check(() -> fuzz("sbatch", "--test-only", "-A", "nn9999k"));
            softly.check(() -> fuzz("srun", "--test-only", "-A", "nn9999k"));
            softly.check(() -> Fuzzer.run(
                    Corpus.named("directives"),
                    2 * MUTATIONS,
                    lines -> client.faultOf(
                            relay("sbatch", List.of("--test-only"), List.of()), "#!/bin/sh\n" + lines + "\ntrue\n")));
            softly.check(() -> fuzz("scontrol"));
            softly.check(() -> fuzz("scancel"));
            // So that nothing runs which a mutated frame has queued.
            lab.out("scontrol update nodename=$(sinfo -aho %N) state=drain reason=fuzzing");
            softly.check(() ->
                    Fuzzer.run(Corpus.named("greetings"), 3 * MUTATIONS, text -> client.faultOf(frames(text), SCRIPT)));
        });
        assertThat(lab.out("squeue >/dev/null; service_pid").strip()).isEqualTo(service.get(0));
    }

    /** An input is words with spaces between them. Those such as SLURM_X=1 are variables. */
    private void fuzz(String command, String... first) {
        Corpus corpus = Corpus.named(command);
        Fuzzer.run(corpus, MUTATIONS * (1 + corpus.seeds().size() / 15), line -> {
            var arguments = new ArrayList<>(List.of(first));
            var variables = new ArrayList<String>();
            Text.words(line, ' ')
                    .forEach(word -> (word.matches("(?s)(S[A-Z]+_[A-Z_]+|TZ)=.*") ? variables : arguments).add(word));
            return client.faultOf(relay(command, arguments, variables), SCRIPT);
        });
    }

    private static List<Frame> relay(String command, List<String> arguments, List<String> variables) {
        return List.of(
                Frame.of("relay", Frame.VERSION, command, UUID.randomUUID(), ""),
                Frame.ofAll("arguments", arguments),
                Frame.ofAll("environment", variables),
                Frame.of("process", "/nowhere", 18, 1, 0, 0, 0),
                Frame.ofAll("limits", Collections.nCopies(10, -1)));
    }

    /** A line for each frame, with "|" between its strings. KEY is a new key each time. */
    private static List<Frame> frames(String text) {
        return Text.split(text.replace("KEY", UUID.randomUUID().toString()), '\n').stream()
                .map(line -> Text.split(line, '|'))
                .map(strings -> Frame.ofAll(strings.getFirst(), strings.subList(1, strings.size())))
                .toList();
    }
}
