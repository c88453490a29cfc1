/** The site that a service runs with: its settings file, this machine's devices, and its groups. */
@NullMarked
package berth.service.settings;

import org.jspecify.annotations.NullMarked;
