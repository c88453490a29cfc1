/** {@code berth doctor}. */
@NullMarked
package berth.cli.doctor;

import org.jspecify.annotations.NullMarked;
