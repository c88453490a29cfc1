package berth.schedule;

import berth.model.Caller;
import berth.model.Queueing;
import berth.model.Request;
import berth.model.Text;
import berth.slurm.option.Arguments;
import berth.slurm.option.JobOptions;
import berth.slurm.option.Requests;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** sbatch's options as a request, on a story's clock. */
final class Asked {
    private static final Caller CALLER =
            new Caller(List.of(), Map.of(), "/", 0, 0, new Caller.Terminals(false, false, false), List.of());

    private Asked() {}

    static Request of(String options, Instant now) {
        Arguments arguments = JobOptions.SBATCH.parse(Text.words(options, ' '));
        Request request =
                new Requests(arguments, CALLER, (_, _) -> new byte[0], _ -> {}).read(Request.Kind.SBATCH, "job");
        Queueing queueing = request.queueing();
        return request.withQueueing(
                queueing.withBegin(moved(queueing.begin(), now)).withDeadline(moved(queueing.deadline(), now)));
    }

    private static Instant moved(Instant real, Instant now) {
        return real == null
                ? null
                : now.plus(Duration.ofMinutes(
                        Duration.between(Instant.now(), real).plusSeconds(30).toMinutes()));
    }
}
