/** Puts the shared service on a machine that runs systemd, replaces it, and takes it off again. */
@NullMarked
package berth.service.install;

import org.jspecify.annotations.NullMarked;
