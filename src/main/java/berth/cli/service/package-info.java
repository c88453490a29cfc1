/** {@code berth service}. */
@NullMarked
package berth.cli.service;

import org.jspecify.annotations.NullMarked;
