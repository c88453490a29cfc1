package berth.usage.verdict;

import static java.util.stream.Collectors.joining;

import berth.model.Text;
import berth.usage.GpuUse;
import berth.usage.JobUse;
import java.util.List;

/** GPUs as a report names them: by their index, and by their node where the job has several. */
public final class GpuNames {
    private static final int MOST_NAMED = 8;

    private GpuNames() {}

    /** "GPU 2" or "GPU n1:2". */
    public static String of(JobUse job, GpuUse gpu) {
        return of(job, List.of(gpu));
    }

    /** "GPUs 1, 2, 3", or how many where it is not known which. */
    static String of(JobUse job, List<GpuUse> gpus) {
        if (!gpus.stream().allMatch(GpuUse::isIdentified)) {
            return gpus.size() == job.gpus().size() ? the(gpus.size()) : Text.count(gpus.size(), "GPU");
        }
        return gpus.stream()
                .limit(MOST_NAMED)
                .map(gpu -> (job.grant().nodes().size() > 1 ? gpu.node() + ":" : "")
                        + gpu.device().index())
                .collect(joining(", ", gpus.size() == 1 ? "GPU " : "GPUs ", gpus.size() > MOST_NAMED ? ", ..." : ""));
    }

    /** "the GPU" or "the 4 GPUs". */
    static String the(int count) {
        return count == 1 ? "the GPU" : "the " + count + " GPUs";
    }
}
