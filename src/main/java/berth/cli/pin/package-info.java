/** {@code berth pin}: reads a rank's surroundings, and shows the plan or has the relay carry it out. */
@NullMarked
package berth.cli.pin;

import org.jspecify.annotations.NullMarked;
