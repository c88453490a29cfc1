package berth.engine;

import berth.model.JobRef;
import org.jspecify.annotations.Nullable;

/** Whose use to tell. */
public record UseQuery(@Nullable JobRef job) {}
