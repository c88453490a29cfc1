/** {@code check} and {@code why}: pure rules, which reuse the scheduler. */
@NullMarked
package berth.advice;

import org.jspecify.annotations.NullMarked;
