package berth.fuzz;

import berth.advice.shell.Script;
import berth.model.Problem;
import berth.model.Text;
import berth.os.Frame;
import berth.slurm.Constraints;
import berth.slurm.HostList;
import berth.slurm.MultiProgram;
import berth.slurm.binding.CpuBinding;
import berth.slurm.binding.GpuBinding;
import berth.slurm.binding.MemoryBinding;
import com.sun.management.ThreadMXBean;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The parsers that {@link CommandsFuzzTest} reaches seldom or not at all. Each must read its input or refuse it in words. */
class ParsersFuzzTest {
    private interface Parser {
        void read(String input) throws IOException;
    }

    private static final int MUTATIONS = 400;
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    /** As in jvm.options. */
    private static final int STACK_BYTES = 512 << 10;

    private static final Duration MOST_CPU = Duration.ofSeconds(3);
    private static final long MOST_ALLOCATED_BYTES = 512 << 20;

    @Test
    void hostLists() throws Exception {
        fuzz("host-lists", list -> {
            List<String> names = HostList.expand(list);
            if (!HostList.expand(HostList.fold(names)).equals(names)) {
                throw new IllegalStateException("folding changed the names");
            }
        });
    }

    @Test
    void constraints() throws Exception {
        fuzz("constraints", Constraints::parse);
    }

    @Test
    void bindings() throws Exception {
        for (Parser parser : List.<Parser>of(CpuBinding::parse, GpuBinding::parse, MemoryBinding::parse)) {
            fuzz("bindings", parser);
        }
    }

    @Test
    void filesOfPrograms() throws Exception {
        fuzz("programs", content -> new MultiProgram("file", content).commands(2));
    }

    @Test
    void shellScripts() throws Exception {
        fuzz("shell", Script::read);
    }

    /** The C programs' reader is given the same corpus. */
    @Test
    void frames() throws Exception {
        fuzz("frames", bytes -> {
            var in = new ByteArrayInputStream(Text.encode(bytes));
            byte[] again = Frame.encode(List.of(Frame.read(in)));
            if (!Arrays.equals(again, Arrays.copyOf(Text.encode(bytes), again.length))) {
                throw new IllegalStateException("a malformed frame was read");
            }
        });
    }

    private static void fuzz(String corpus, Parser parser) throws InterruptedException, ExecutionException {
        var work = new FutureTask<>(
                () -> Fuzzer.run(Corpus.named(corpus), MUTATIONS, input -> faultOf(parser, input)), true);
        Thread.ofPlatform().stackSize(STACK_BYTES).daemon().start(work);
        work.get();
    }

    private static Optional<String> faultOf(Parser parser, String input) {
        long cpu = THREADS.getCurrentThreadCpuTime();
        long allocated = THREADS.getCurrentThreadAllocatedBytes();
        try {
            parser.read(input);
        } catch (Problem | IOException refusal) {
            if (refusal.getMessage().isBlank() || refusal.getMessage().contains("\u001b")) {
                return Optional.of("the refusal is empty, or holds a terminal's escape");
            }
        } catch (RuntimeException | StackOverflowError crash) {
            return Optional.of(crash.getClass() + " at "
                    + Stream.of(crash.getStackTrace())
                            .filter(frame -> frame.getClassName().startsWith("berth"))
                            .findFirst()
                            .orElse(null));
        }
        if (THREADS.getCurrentThreadCpuTime() - cpu > MOST_CPU.toNanos()) {
            return Optional.of("it takes too long");
        }
        return THREADS.getCurrentThreadAllocatedBytes() - allocated > MOST_ALLOCATED_BYTES
                ? Optional.of("it takes too much memory")
                : Optional.empty();
    }
}
