package berth.cluster.sampling;

import berth.json.Json;
import berth.model.Problem;
import berth.model.Resources;
import berth.model.Text;
import berth.model.TimeLimit;
import berth.slurm.option.Arguments;
import berth.slurm.option.Requests;
import berth.slurm.option.ResourceOptions;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** What a job asked for, as its owner wrote it. Slurm keeps only what that came to, and advice is worded in the former. */
record Asked(Resources resources, @Nullable TimeLimit timeLimit) {
    static final Asked UNKNOWN = new Asked(Resources.UNSAID, null);

    static Asked of(Arguments options) {
        try {
            return new Asked(
                    ResourceOptions.read(options, _ -> {}),
                    Requests.timeLimit(options).orElse(null));
        } catch (Problem forSlurmToJudge) {
            return UNKNOWN;
        }
    }

    /** It may have been written by another version of berth. */
    static Asked parse(String text) {
        try {
            return Json.read(Text.encode(text), Asked.class);
        } catch (JacksonException | IllegalArgumentException | ClassCastException unreadable) {
            return UNKNOWN;
        }
    }

    String text() {
        return Text.decode(Json.write(this));
    }
}
