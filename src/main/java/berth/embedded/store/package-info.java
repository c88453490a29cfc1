/** The databases of jobs and of what they used: writing, reading, backing up and saving a damaged one. */
@NullMarked
package berth.embedded.store;

import org.jspecify.annotations.NullMarked;
