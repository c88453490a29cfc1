/** What is free, by model and as JSON. */
@NullMarked
package berth.view.gpus;

import org.jspecify.annotations.NullMarked;
