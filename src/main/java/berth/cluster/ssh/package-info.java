/**
 * A cluster's login node, through the user's own ssh. {@link berth.cluster.ssh.Connection} keeps one shared connection.
 * On it a {@code Session} logs in once and serves all of a command's requests, while a {@code FarCommand} or rsync has
 * a channel to itself. The far side needs only a POSIX shell and its utilities.
 */
@NullMarked
package berth.cluster.ssh;

import org.jspecify.annotations.NullMarked;
