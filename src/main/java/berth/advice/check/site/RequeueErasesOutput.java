package berth.advice.check.site;

import static java.util.Objects.requireNonNull;

import berth.advice.check.Finding;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import berth.advice.check.Subject;
import berth.model.Partition;
import berth.model.Request;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

final class RequeueErasesOutput implements Rule {
    private static final Pattern JOB_ID = Pattern.compile("%\\d*[AjJ]");

    @Override
    public String code() {
        return "requeue-erases-output";
    }

    @Override
    public Severity severity() {
        return Severity.WARNING;
    }

    @Override
    public String manual() {
        return """
                Jobs of a higher tier can preempt this one, which then starts again and empties its output files. \
                `--open-mode=append` keeps what the earlier runs wrote. `--fix` adds it where the files' names hold the job's \
                id, so that no other job's output is kept as well.""";
    }

    @Override
    public Stream<Finding> check(Subject subject) {
        Request request = subject.request();
        Request.Streams streams = requireNonNull(request.streams());
        List<String> files = Stream.of(streams.output(), streams.error())
                .filter(file -> !file.startsWith("/dev/"))
                .toList();
        if (!request.requeue() || files.isEmpty() || !subject.lacks("open-mode") || subject.doubts("no-requeue")) {
            return Stream.empty();
        }
        Remedy append = Remedy.set("open-mode", "append")
                .certainIf(files.stream().allMatch(file -> JOB_ID.matcher(file).find()));
        return subject.get(Diagnosis.OF).inItsOwnPartition().stream()
                .flatMap(attempt -> partitions(attempt)
                        .filter(each -> each.preemption() == Partition.Preemption.REQUEUE
                                && !attempt.site().preemptorsOf(each).isEmpty())
                        .limit(1)
                        .map(each -> finding(
                                        subject.placeOf("partition"),
                                        "if the job is preempted, its next run erases its output")
                                .note("jobs in %s are requeued to make room for those in %s"
                                        .formatted(
                                                each.name(),
                                                Phrases.either(attempt.site().preemptorsOf(each).stream()
                                                        .map(Partition::name)
                                                        .toList())))
                                .help("keep what each run wrote", append.fix(subject))));
    }

    private static Stream<Partition> partitions(Attempt attempt) {
        return Stream.concat(
                Stream.of(attempt.partition()),
                attempt.request().partitions().stream().flatMap(name -> attempt.site().partition(name).stream()));
    }
}
