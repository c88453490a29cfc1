package berth.cluster;

import berth.engine.Unreachable;
import berth.model.Problem;
import java.time.Instant;
import java.util.Optional;

/** What Slurm said to a {@link Question}, and when: it may be an earlier command's answer. */
public record Answer(LoginNode.Reply reply, Instant taken) {
    /** Its output, which may have a site's banners in it. Throws {@link Unreachable} if Slurm did not answer. */
    public String text() {
        if (reply.isOutOfTouch()) {
            throw new Unreachable(reply.complaint());
        }
        return ifGiven().orElseThrow(() -> new Problem(reply.complaint()));
    }

    /** For what a site may not have, or may keep from its users. */
    public Optional<String> ifGiven() {
        return reply.status() == 0 ? Optional.of(reply.out()) : Optional.empty();
    }
}
