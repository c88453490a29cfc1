/** The embedded engine as a process: its socket, who may call, its lifetime, and the client that reaches it. */
@NullMarked
package berth.service;

import org.jspecify.annotations.NullMarked;
