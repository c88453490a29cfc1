package berth.os.proc;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class KeptMemoryTest {
    @RegisterExtension
    final Lab lab = Lab.onThisMachine();

    /** As a data loader does: 40M of its own that three workers share, and a mapped file of 60M. */
    @Test
    void mappedFilesDoNotCountAndSharedPagesCountOnce() {
        Lab.need(!lab.out("stat -fc %T .").equals("tmpfs\n"), "a /tmp on disk");
        lab.write("loader.py", """
                import mmap, os, time
                own = b"x" * (40 << 20)
                with open("data", "wb") as data:
                    data.truncate(60 << 20)
                mapped = mmap.mmap(os.open("data", os.O_RDONLY), 0, prot=mmap.PROT_READ)
                sum(mapped[at] for at in range(0, len(mapped), mmap.PAGESIZE))
                os.fork()
                os.fork()
                os.write(1, b"%d\\n" % os.getpid())
                time.sleep(600)
                """);
        List<Long> pids = lab.out("python3 loader.py >pids & await '(( $(wc -l <pids) == 4 ))'; cat pids")
                .lines()
                .map(Long::valueOf)
                .toList();

        assertThat(KeptMemory.above(80L << 20, pids)).isEmpty();
        assertThat(KeptMemory.above(40L << 20, pids)).isPresent();
    }
}
