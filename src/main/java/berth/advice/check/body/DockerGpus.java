package berth.advice.check.body;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Subject;
import berth.model.Device;
import berth.model.Device.Maker;
import java.util.Optional;
import java.util.stream.Stream;

final class DockerGpus implements BodyRule {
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
        Optional<JobShape> job = JobShape.of(subject).filter(held -> !held.wholeNodes());
        if (job.isEmpty()) {
            return Stream.empty();
        }
        Maker maker = job.get().mayUse(Maker.NVIDIA)
                ? Maker.NVIDIA
                : job.get().devices().map(Device::maker).findFirst().orElse(Maker.NVIDIA);
        return body.calls().stream()
                .filter(call -> call.kind() == Call.Kind.DOCKER)
                .flatMap(call -> call.options().get("gpus").stream()
                        .filter(option -> option.value()
                                .filter(value -> value.matches("\"?(all|[1-9]\\d*|device=[\\d,]+)\"?"))
                                .isPresent())
                        .map(option -> finding(
                                        call.place(option.span()),
                                        "the container escapes the job, and can take other jobs' GPUs")
                                .note("Docker's daemon starts it, so the job's mask and limits do not reach it")
                                .help(
                                        "give it the job's own GPUs",
                                        call.editable(Fix.replace(option.span(), ownGpus(maker))))));
    }

    /** Docker reads --gpus as CSV, so a list needs quotes that the shell leaves on. Other makers' GPUs go by the mask. */
    private static String ownGpus(Maker maker) {
        String mask = FixedMask.variableOf(maker);
        return switch (maker) {
            case NVIDIA -> "--gpus \"\\\"device=$" + mask + "\\\"\"";
            case INTEL -> "--device /dev/dri --env " + mask;
            case AMD -> "--device /dev/kfd --device /dev/dri --env " + mask;
            case GAUDI -> "--runtime habana --env HABANA_VISIBLE_DEVICES=all --env " + mask;
        };
    }
}
