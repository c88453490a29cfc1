package berth.advice.check.body;

import berth.advice.check.Finding;
import berth.advice.check.Subject;
import java.util.stream.Stream;

final class DockerGpus implements BodyRule {
    /** Docker reads the value as CSV, so a list needs quotes that the shell leaves on. */
    private static final String OWN_GPUS = "\"\\\"device=$CUDA_VISIBLE_DEVICES\\\"\"";

    @Override
    public String code() {
        return "docker-gpus";
    }

    @Override
    public String manual() {
        return """
                Docker's daemon starts a container outside the job, so `docker run --gpus all` takes every GPU of the \
                node, and a count or fixed numbers take whichever it likes. Name the job's own. The job's limits still \
                do not hold the container, which may outlive it; Apptainer and Podman stay inside the job.""";
    }

    @Override
    public Stream<Finding> check(Subject subject, Body body) {
        if (Holding.of(subject).filter(job -> !job.wholeNodes()).isEmpty()) {
            return Stream.empty();
        }
        return body.calls().stream()
                .filter(call -> call.kind() == Call.Kind.DOCKER)
                .flatMap(call -> call.options().get("gpus").stream()
                        .filter(option -> option.value()
                                .filter(value -> value.matches("\"?(all|[1-9]\\d*|device=[\\d,]+)\"?"))
                                .isPresent())
                        .map(option -> Edits.help(
                                finding(
                                                call.place(option.span()),
                                                "the container escapes the job, and can take other jobs' GPUs")
                                        .note(
                                                "Docker's daemon starts it, so the job's mask and limits do not reach it"),
                                "give it the job's own GPUs",
                                call.editable(option.changedTo(OWN_GPUS)))));
    }
}
