package berth.advice.check.body;

import static java.util.stream.Collectors.joining;

import berth.advice.check.Finding;
import berth.advice.check.Subject;
import java.util.Collections;
import java.util.stream.Stream;

final class MaskOverwritten implements BodyRule {
    @Override
    public String code() {
        return "mask-overwritten";
    }

    @Override
    public String manual() {
        return """
                The script sets `CUDA_VISIBLE_DEVICES`, `ZE_AFFINITY_MASK`, `ROCR_VISIBLE_DEVICES` or \
                `HABANA_VISIBLE_MODULES` to fixed numbers. The job's own devices are already there, and on a shared node \
                those numbers may be another job's. Leave the mask alone, or pick entries from it. A job that holds all \
                of its nodes' GPUs may set any mask.""";
    }

    @Override
    public Stream<Finding> check(Subject subject, Body body) {
        // srun gives each task a mask of its own.
        int lastUse = Payload.of(body).stream()
                .filter(call -> call.kind() != Call.Kind.SRUN)
                .mapToInt(call -> call.outermost().command().end())
                .max()
                .orElse(0);
        return JobShape.of(subject).stream()
                .flatMap(job -> FixedMask.in(body)
                        .filter(mask -> job.mayUse(mask.maker())
                                && mask.setting().command().start() < lastUse)
                        .filter(mask -> job.sharesNodes() || (!job.placed() && exceeds(mask, job, subject)))
                        .map(mask -> report(subject, job, mask)));
    }

    /** A real cluster may number a job's devices from zero, so only a number past them is sure to be wrong. */
    private static boolean exceeds(FixedMask mask, JobShape job, Subject subject) {
        return job.mostGpusOnANode()
                .filter(gpus -> Collections.max(mask.numbers()) >= (long) gpus * job.mostTiles(subject.text()))
                .isPresent();
    }

    private Finding report(Subject subject, JobShape job, FixedMask mask) {
        Finding finding = finding(mask.setting().span(), "the script overwrites the job's " + mask.variable())
                .withLabel("may not be the job's GPUs")
                .note("the job starts with its own devices in that variable, and their numbers differ from run to run");
        int held = job.mostGpusOnANode().orElse(0);
        if (mask.numbers().size() < held && Collections.max(mask.numbers()) < held) {
            String fields = mask.numbers().stream()
                    .map(number -> String.valueOf(number + 1))
                    .collect(joining(","));
            return finding.help(
                    "pick from the job's own",
                    mask.setting().changedTo("$(echo \"$%s\" | cut -d, -f%s)".formatted(mask.variable(), fields)));
        }
        return finding.help("leave it as it is", mask.setting().removed(subject));
    }
}
