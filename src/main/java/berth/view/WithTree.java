package berth.view;

import berth.sweep.tree.Provenance;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import org.jspecify.annotations.Nullable;

/** A job's JSON, and which code the job ran. {@code tree} is null unless it was submitted from a work tree. */
public record WithTree(@JsonUnwrapped Object job, @Nullable Provenance tree) {}
