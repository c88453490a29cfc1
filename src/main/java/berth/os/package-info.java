/** Linux: system calls, sockets, {@code /proc}, sysfs and cgroups. */
@NullMarked
package berth.os;

import org.jspecify.annotations.NullMarked;
