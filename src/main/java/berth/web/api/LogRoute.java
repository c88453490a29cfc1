package berth.web.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.web.CachedTarget;
import berth.web.jobs.OutputFile;
import io.javalin.http.Context;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CodingErrorAction;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A job's output, piece by piece. */
record LogRoute(CachedTarget target) {
    private static final long LONGEST_CHARACTER = 4;
    private static final long USUAL_PIECE = 64 << 10;
    private static final long LARGEST_PIECE = 1 << 20;

    /** Any larger, and a reader of JSON may round it. */
    private static final long FARTHEST = (1L << 53) - 1;

    private static final Parameter<Boolean> ERRORS = Parameter.choice(
            "stream", List.of(false, true), errors -> errors ? "error" : "output", "The default is output.");
    private static final Parameter<Long> OFFSET = Parameter.number(
            "offset", -FARTHEST, FARTHEST, "The first byte. A negative one counts from the end. The default is 0.");
    private static final Parameter<Long> LIMIT = Parameter.number(
            "limit", LONGEST_CHARACTER, LARGEST_PIECE, "The most bytes. The default is " + USUAL_PIECE + ".");

    /**
     * @param offset 0 if the file has shrunk below the one that was asked for
     * @param base64 the exact bytes, only where they are not UTF-8
     * @param complete whether the job has ended and nothing follows
     */
    record Log(
            long offset,
            long nextOffset,
            long sizeBytes,
            String text,
            @Nullable String base64,
            boolean complete,
            @Nullable String note) {}

    List<Operation<?>> operations() {
        return List.of(
                Operation.get("readLog", "/jobs/{job}/log", Log.class, this::read, "A piece of your job's output.")
                        .taking(JobRoutes.JOB, ERRORS, OFFSET, LIMIT));
    }

    private Log read(Context request) {
        long asked = OFFSET.in(request).orElse(0L);
        int limit = LIMIT.in(request).orElse(USUAL_PIECE).intValue();
        OutputFile file = OutputFile.of(
                JobRoutes.named(request, target), ERRORS.in(request).orElse(false), target);
        long offset = asked < 0 ? Math.max(0, file.size() + asked) : asked > file.size() ? 0 : asked;
        byte[] bytes = file.read(offset, limit);
        boolean complete = file.over() && offset + bytes.length == file.size();
        byte[] whole = complete ? bytes : withoutCutCharacter(bytes);
        String text = new String(whole, UTF_8);
        return new Log(
                offset,
                offset + whole.length,
                file.size(),
                text,
                Arrays.equals(text.getBytes(UTF_8), whole)
                        ? null
                        : Base64.getEncoder().encodeToString(whole),
                complete,
                file.remark().isEmpty() ? null : file.remark());
    }

    /** A decoder that expects more leaves the start of a character unread. */
    private static byte[] withoutCutCharacter(byte[] bytes) {
        ByteBuffer read = ByteBuffer.wrap(bytes);
        UTF_8.newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .decode(read, CharBuffer.allocate(bytes.length), false);
        return Arrays.copyOf(bytes, read.position());
    }
}
