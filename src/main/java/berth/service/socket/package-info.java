/** Connections: who is calling, each user's quota, and the frames of a conversation. */
@NullMarked
package berth.service.socket;

import org.jspecify.annotations.NullMarked;
