package berth.cli.top;

import berth.engine.JobStatus;
import berth.engine.Overview;
import berth.engine.Survey;
import berth.model.JobState;
import berth.model.Reason;
import berth.slurm.JobText;
import berth.view.SizeJson;
import berth.view.device.DevicesJson;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What {@code berth top --json} prints. The devices are as {@code berth device list --json} has them. */
record TopJson(
        Instant taken,
        boolean simulated,
        List<DevicesJson.Item> devices,
        long runningCount,
        List<Running> running,
        long waitingCount,
        List<Waiting> waiting,
        List<Outside> outsideProcesses,
        List<String> notes) {

    record Running(
            String job,
            String name,
            String user,
            String partition,
            JobState state,
            Instant started,
            @Nullable Long timeLimitSeconds,
            @Nullable String nodes,
            SizeJson holds,
            @Nullable Double busyCpus,
            @Nullable Long memoryUsedBytes,
            @Nullable Double gpuUtilisationPercent,
            @Nullable Long gpuMemoryUsedBytes,
            @Nullable String output) {}

    /** {@code reason} is Slurm's word, and {@code why} is for people. */
    record Waiting(
            String job,
            String name,
            String user,
            String partition,
            Instant submitted,
            @Nullable Long timeLimitSeconds,
            SizeJson needs,
            @Nullable String reason,
            String why) {}

    record Outside(
            String node,
            int deviceIndex,
            long pid,
            @Nullable String user,
            @Nullable String command,
            @Nullable Long gpuMemoryUsedBytes,
            boolean computing) {}

    static TopJson of(Survey survey, Overview overview, ZoneId zone) {
        Map<String, List<Survey.Entry>> held = GpuLoad.byJob(survey.devices());
        return new TopJson(
                overview.taken(),
                survey.simulated(),
                DevicesJson.of(survey).devices(),
                overview.runningCount(),
                overview.running().stream()
                        .map(job -> running(job, GpuLoad.of(job, held)))
                        .toList(),
                overview.waitingCount(),
                overview.waiting().stream().map(job -> waiting(job, zone)).toList(),
                survey.devices().stream().flatMap(TopJson::outside).toList(),
                survey.notes());
    }

    private static Running running(Overview.Entry job, GpuLoad gpus) {
        JobStatus status = job.status();
        return new Running(
                status.name(),
                job.name(),
                job.user(),
                job.partition(),
                status.state(),
                job.since(),
                limit(job),
                status.grant() == null ? null : status.grant().nodes(),
                SizeJson.of(job.size()),
                job.load() == null ? null : job.load().busyCpus(),
                job.load() == null ? null : job.load().memoryBytes(),
                gpus.utilisation().orElse(null),
                gpus.memoryBytes().map(Math::round).orElse(null),
                status.output() == null ? null : status.output().out());
    }

    private static Waiting waiting(Overview.Entry job, ZoneId zone) {
        Reason reason = job.status().reason();
        return new Waiting(
                job.status().name(),
                job.name(),
                job.user(),
                job.partition(),
                job.since(),
                limit(job),
                SizeJson.of(job.size()),
                reason == null ? null : JobText.reason(reason),
                JobListings.why(job, zone));
    }

    private static Stream<Outside> outside(Survey.Entry device) {
        return DeviceFacts.outsiders(device)
                .map(process -> new Outside(
                        device.node(),
                        device.card().device().index(),
                        process.client().pid(),
                        process.user(),
                        process.command(),
                        process.client().memoryBytes(),
                        process.computing()));
    }

    private static @Nullable Long limit(Overview.Entry job) {
        return job.limit().duration().map(Duration::toSeconds).orElse(null);
    }
}
