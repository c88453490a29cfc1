package berth.engine;

import berth.model.JobId;
import java.util.List;

/** An accepted job, with what berth chose for it and what threatens it. */
public record Receipt(JobId job, List<String> notes, List<String> warnings) {
    public Receipt {
        notes = List.copyOf(notes);
        warnings = List.copyOf(warnings);
    }
}
