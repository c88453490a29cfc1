/** The records that {@code scontrol show} prints, one class for each kind. */
@NullMarked
package berth.dialect.description;

import org.jspecify.annotations.NullMarked;
