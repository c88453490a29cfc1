package berth.advice.why;

import static org.assertj.core.api.Assertions.assertThat;

import berth.engine.Explanation;
import berth.engine.Explanation.Cause;
import berth.engine.JobStatus;
import berth.engine.Piece;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PostmortemTest {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
    private static final Instant END = START.plusSeconds(60);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            gpu-memory  | torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB.
            gpu-memory  | torch.OutOfMemoryError: HIP out of memory. Tried to allocate 2.00 GiB.
            gpu-memory  | torch.OutOfMemoryError: XPU out of memory. Tried to allocate 2.00 GiB.
            gpu-memory  | RuntimeError: [Rank:0] FATAL ERROR :: MODULE:PT_DEVMEM Allocation failed for size::1048576 (1)MB
            gpu-memory  | OOM when allocating tensor with shape[8,8] and type float on /job:localhost/device:GPU:0 by allocator GPU_0_bfc
            gpu-memory  | XlaRuntimeError: RESOURCE_EXHAUSTED: Out of memory while trying to allocate 4096 bytes.
            memory      | OOM when allocating tensor with shape[8,8] and type float on /job:localhost/device:CPU:0 by allocator cpu
            memory      | MemoryError
            memory      | numpy.core._exceptions._ArrayMemoryError: Unable to allocate 3.00 TiB
            port-in-use | The server socket has failed to bind to [::]:29500 (errno: 98 - Address already in use).
            no-gpu      | RuntimeError: No CUDA GPUs are available
            no-gpu      | RuntimeError: synStatus=8 [Device not found] Device acquire failed.
            module      | Lmod has detected the following error: The following module(s) are unknown: cudnn
            module      | job.sh: line 3: module: command not found
            conda       | CondaError: Run 'conda init' before 'conda activate'
            conda       | CommandNotFoundError: Your shell has not been properly configured to use 'conda activate'.
            conda       | job.sh: 3: conda: not found
            exit-code   | epoch 3: memory fine, GPUs are available, port 80
            """)
    void aWellKnownMessageIsTheCause(String code, String line) {
        assertThat(codes(after(Text.encode("starting\n" + line + "\n"), END)).getFirst())
                .isEqualTo(code);
    }

    @Test
    void bothEndsOfAHugeFileAreSearchedAndTheLaterFailureIsBlamed() {
        String log = "CondaError: Run 'conda init' before 'conda activate'\n" + "loss 0.1\n".repeat(500_000)
                + "CUDA out of memory\n";

        Postmortem postmortem = after(Text.encode(log), END);

        assertThat(codes(postmortem)).containsExactly("gpu-memory", "exit-code", "conda");
        assertThat(output(postmortem).tail()).hasSize(10).endsWith("CUDA out of memory");
    }

    @Test
    void anErrorThatTheProgramSurvivedIsMentionedAndNotBlamed() {
        String log = "CUDA out of memory; halving the batch\n" + "loss 0.1\n".repeat(1000) + "KeyError: 'label'\n";
        assertThat(codes(after(Text.encode(log), END))).containsExactly("exit-code", "gpu-memory");
    }

    @Test
    void aLaterErrorIsQuotedAheadOfOneThatWasRetried() {
        List<Cause> causes =
                causes("WARNING: CUDA out of memory, retrying with batch 16\n" + "loss 0.1\n".repeat(200) + """
                Traceback (most recent call last):
                  File "train.py", line 9, in <module>
                FileNotFoundError: [Errno 2] No such file or directory: 'val.csv'
                srun: error: box: task 0: Exited with exit code 1
                """);

        assertThat(causes)
                .extracting(Cause::message)
                .containsExactly("it ended with exit code 1", "earlier, it ran out of GPU memory");
        assertThat(causes.getFirst().details())
                .containsExactly(
                        "its last error is: FileNotFoundError: [Errno 2] No such file or directory: 'val.csv'");
    }

    /** Each ~ starts a line. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            exit-code gpu-memory             | CUDA out of memory~[rank0]: KeyError: 'label'
            exit-code gpu-memory             | CUDA out of memory~job.sh: line 4: ./plot: Permission denied
            exit-code gpu-memory             | CUDA out of memory; retrying~loss 0.1
            exit-code port-in-use            | Address already in use~ERROR: the data set is empty
            exit-code no-gpu                 | failed call to cuInit: CUDA_ERROR_NO_DEVICE~AssertionError
            exit-code module                 | module: command not found~ValueError: bad shape
            port-in-use exit-code gpu-memory | CUDA out of memory~bind: Address already in use
            gpu-memory exit-code             | CUDA out of memory; retrying~KeyError: 1~CUDA out of memory
            gpu-memory exit-code             | CUDA out of memory~RuntimeError: Connection closed by peer~torch.distributed.elastic.multiprocessing.errors.ChildFailedError:
            gpu-memory exit-code             | CUDA out of memory~The above exception was the direct cause of the following exception:~RuntimeError: no engine
            gpu-memory exit-code             | CUDA out of memory~Exception ignored in: <function close>~AttributeError: log
            gpu-memory exit-code             | CUDA out of memory~ERROR: training failed~srun: error: box: task 0: Exited with exit code 1
            module exit-code                 | module: command not found~ModuleNotFoundError: No module named 'torch'
            module conda exit-code           | module: command not found~conda: command not found~python: command not found
            """)
    void aLaterErrorWinsUnlessItFollowsFromTheEarlier(String codes, String log) {
        assertThat(causes(log.replace('~', '\n'))).extracting(Cause::code).containsExactly(codes.split(" "));
    }

    @Test
    void lmodsErrorIsQuotedToTheEndOfItsParagraph() {
        assertThat(causes("""
                Lmod has detected the following error: The following module(s) are unknown:
                "cudnn/9"
                "nccl"

                Please check the spelling or version number.
                """).getFirst().details().getFirst()).endsWith("are unknown: \"cudnn/9\" \"nccl\"");
    }

    @Test
    void aFileChangedOutsideTheRunIsNeitherBlamedNorShown() {
        byte[] log = Text.encode("CUDA out of memory\n");
        assertThat(Stream.of(START.minusMillis(1), END.plusMillis(1)).map(changed -> after(log, changed)))
                .allMatch(postmortem -> codes(postmortem).equals(List.of("exit-code"))
                        && output(postmortem).tail().isEmpty())
                .extracting(postmortem -> output(postmortem).status())
                .containsExactly(ErrorOutput.Status.OLDER, ErrorOutput.Status.NEWER);
    }

    @Test
    void coloursAndRedrawingsAreDropped() {
        assertThat(output(after(Text.encode("10%\r50%\r100%\r\n\033[31mred\033[0m\n\033]0;title\007"), END))
                        .tail())
                .containsExactly("100%", "red", "\\x1b]0;title\\x07");
    }

    @Property(seed = "1", tries = 200)
    void noBytesReachATerminalAsControls(@ForAll long seed) {
        var random = new Random(seed);
        byte[] log = new byte[1 + random.nextInt(3000)];
        random.nextBytes(log);
        assertThat(output(after(log, END)).tail())
                .hasSizeLessThanOrEqualTo(10)
                .allMatch(line -> line.codePoints()
                        .noneMatch(point ->
                                Character.isISOControl(point) || Character.getType(point) == Character.SURROGATE));
    }

    private static Postmortem after(byte[] log, Instant changed) {
        var job = JobRef.of(new JobId(1));
        var run = new Explanation.Run(
                "1",
                START,
                Duration.ofSeconds(60),
                "box",
                new JobStatus.Exit(1, 0),
                new Explanation.Log("/log", START, END, false),
                null);
        var failed = new Explanation.Case(job, JobState.FAILED, List.of(ExitCauses.cause(1, 0)), List.of(), null, run);
        return Postmortem.of(
                new Explanation(END, job, "train", false, false, Explanation.Source.BERTH, List.of(failed)),
                (_, offset, limit) -> new Piece(
                        Arrays.copyOfRange(log, (int) offset, (int) Math.min(log.length, offset + limit)),
                        log.length,
                        changed));
    }

    private static List<Cause> causes(String log) {
        return after(Text.encode(log), END).cases().getFirst().causes();
    }

    private static List<String> codes(Postmortem postmortem) {
        return postmortem.cases().getFirst().causes().stream().map(Cause::code).toList();
    }

    private static ErrorOutput output(Postmortem postmortem) {
        return postmortem.outputOf(postmortem.cases().getFirst()).orElseThrow();
    }
}
