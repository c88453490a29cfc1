package berth.web.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LogChunkTest {
    @Test
    void followingAndReadingBackGiveEveryByteOnce() {
        var random = new Random(1);
        for (int round = 0; round < 6; round++) {
            var text = new StringBuilder();
            while (text.length() < 3 * LogChunk.LARGEST) {
                text.append(List.of("é", "x", "語", "😀")
                                .get(random.nextInt(4))
                                .repeat(random.nextInt(1 << random.nextInt(17))))
                        .append('\n');
            }
            byte[] file = text.toString().getBytes(UTF_8);
            var followed = new StringBuilder();
            int size = 0;
            for (long at = 0; at < file.length; ) {
                size = Math.min(file.length, size + random.nextInt(LogChunk.LARGEST));
                LogChunk chunk = reader(file, size).from(at);
                assertThat(chunk.start()).isEqualTo(at);
                followed.append(new String(chunk.bytes(), 0, chunk.settled(), UTF_8));
                at += chunk.settled();
            }
            var backwards = new StringBuilder();
            for (long at = file.length; at > 0; ) {
                LogChunk chunk = reader(file, file.length).before(at);
                backwards.insert(0, new String(chunk.bytes(), UTF_8));
                at = chunk.start();
            }
            assertThat(followed.compareTo(text)).isZero();
            assertThat(backwards.compareTo(text)).isZero();
        }
    }

    @Test
    void progressBarsStayOpenUntilNothingCanRewriteThem() {
        LogChunk.Shown shown = last("done\nouter 1\n inner 1\033[A\router 2\n\r inner 2\033[A");
        assertThat(shown.lines()).isEqualTo("done\n");
        assertThat(shown.open()).isEqualTo("outer 2\n inner 2\n");
        assertThat(shown.end()).isEqualTo("done\n".length());
    }

    @Test
    void aReaderStartsAfreshIfTheFileHasShrunkOrRunFarAhead() {
        byte[] file = "line\n".repeat(LogChunk.FARTHEST_BEHIND).getBytes(UTF_8);
        assertThat(reader(file, 10).from(500).start()).isZero();
        assertThat(reader(file, file.length).from(5).shown().end()).isEqualTo(file.length);
    }

    @Test
    void aChunkOfShortLinesLosesNone() {
        LogChunk.Shown shown = last("1\n".repeat(LogChunk.LARGEST));
        assertThat(shown.lines().length()).isEqualTo(shown.end() - shown.start());
    }

    private static LogChunk.Shown last(String text) {
        byte[] file = text.getBytes(UTF_8);
        return reader(file, file.length).last().shown();
    }

    private static LogChunk.Reader reader(byte[] file, int size) {
        return new LogChunk.Reader(
                (offset, limit) -> Arrays.copyOfRange(file, (int) offset, (int) Math.min(size, offset + limit)), size);
    }
}
