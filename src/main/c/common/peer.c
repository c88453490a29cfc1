#include "peer.h"

#include "base.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

int peer_connect(const char *path) {
    /* An address holds 107 bytes, so the folder is named by a descriptor. */
    char *folder_path = folder_of(path);
    int folder = open(folder_path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    free(folder_path);
    if (folder < 0) return -1;
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/%s", folder, name_of(path));

    int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    int failure = connect(connection, (struct sockaddr *)&address, sizeof address) < 0 ? errno : 0;
    if (!failure && !peer_is_trusted(connection)) failure = EPERM;
    close(folder);
    if (!failure) return connection;
    close(connection);
    errno = failure;
    return -1;
}

uid_t peer_uid(int socket) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 ? peer.uid : (uid_t)-1;
}

bool peer_is_trusted(int socket) {
    uid_t uid = peer_uid(socket);
    return uid == geteuid() || uid == 0;
}

enum { STREAMS_SIZE = 3 * sizeof(int) };

/* Descriptors must ride on at least one byte of data. */
struct envelope {
    char byte;
    struct iovec data;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(STREAMS_SIZE)];
    struct msghdr message;
};

static void prepare(struct envelope *envelope) {
    memset(envelope, 0, sizeof *envelope);
    envelope->data = (struct iovec){.iov_base = &envelope->byte, .iov_len = 1};
    envelope->message.msg_iov = &envelope->data;
    envelope->message.msg_iovlen = 1;
    envelope->message.msg_control = envelope->control;
    envelope->message.msg_controllen = sizeof envelope->control;
}

bool peer_send_streams(int socket, const int streams[3]) {
    struct envelope envelope;
    prepare(&envelope);
    struct cmsghdr *header = CMSG_FIRSTHDR(&envelope.message);
    header->cmsg_level = SOL_SOCKET;
    header->cmsg_type = SCM_RIGHTS;
    header->cmsg_len = CMSG_LEN(STREAMS_SIZE);
    memcpy(CMSG_DATA(header), streams, STREAMS_SIZE);
    return sendmsg(socket, &envelope.message, MSG_NOSIGNAL) == 1;
}

bool peer_receive_streams(int socket, int streams[3]) {
    struct envelope envelope;
    prepare(&envelope);
    if (recvmsg(socket, &envelope.message, MSG_CMSG_CLOEXEC) != 1) return false;
    struct cmsghdr *header = CMSG_FIRSTHDR(&envelope.message);
    if (!header || header->cmsg_type != SCM_RIGHTS || header->cmsg_len != CMSG_LEN(STREAMS_SIZE)) return false;
    memcpy(streams, CMSG_DATA(header), STREAMS_SIZE);
    return true;
}
