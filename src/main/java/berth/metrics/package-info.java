/** A target as Prometheus reads it. docs/reference/metrics.md lists what is told. */
@NullMarked
package berth.metrics;

import org.jspecify.annotations.NullMarked;
