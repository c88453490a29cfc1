/** What the service tells berth's own commands, one kind of question to a class. */
@NullMarked
package berth.service.answers;

import org.jspecify.annotations.NullMarked;
