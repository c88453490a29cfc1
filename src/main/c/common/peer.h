/* Unix sockets between berth's processes. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* Connects to a socket whose path has any length. Gives -1 and errno on failure; EPERM if a stranger listens. */
int peer_connect(const char *path);

/* Who is at the other end, as the kernel says; -1 if it does not. */
uid_t peer_uid(int socket);

/* Whether the other end is this user or root. */
bool peer_is_trusted(int socket);

/* Passes one task's standard input, output and error from a relay to a shepherd. */
bool peer_send_streams(int socket, const int streams[3]);
bool peer_receive_streams(int socket, int streams[3]);
