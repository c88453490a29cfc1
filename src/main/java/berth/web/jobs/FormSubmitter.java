package berth.web.jobs;

import berth.engine.Order;
import berth.engine.Receipt;
import berth.model.JobId;
import berth.web.CachedTarget;
import berth.web.Link;
import berth.web.Pages;
import berth.web.Widgets.Tone;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Queues jobs. The same job twice within moments is a double click, and is queued once. */
public final class FormSubmitter {
    private static final Duration DOUBLE_CLICK = Duration.ofSeconds(1);

    private record Last(List<Object> job, Instant queued, JobId id) {}

    private final CachedTarget target;
    private final Pages pages;
    private @Nullable Last last;

    public FormSubmitter(CachedTarget target, Pages pages) {
        this.target = target;
        this.pages = pages;
    }

    public void queueAndShow(Context request, Order order) {
        request.redirect(Link.to("jobs", queue(order, Instant.now())).toString(), HttpStatus.SEE_OTHER);
    }

    public synchronized JobId queue(Order order, Instant asked) {
        List<Object> job = List.of(
                order.given().words(),
                order.given().operands(),
                order.caller().folder(),
                String.valueOf(order.script()));
        if (last != null && last.job.equals(job) && asked.isBefore(last.queued.plus(DOUBLE_CLICK))) {
            return last.id;
        }
        Receipt receipt = target.change(engine -> engine.submit(order));
        last = new Last(job, Instant.now(), receipt.job());
        pages.tell(Tone.GOOD, "job " + receipt.job() + " was submitted\n" + String.join("\n", receipt.notes()));
        receipt.warnings().forEach(warning -> pages.tell(Tone.WARN, warning));
        return receipt.job();
    }
}
