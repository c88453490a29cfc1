/*
 * Open MPI speaks only PMIx, which is not served. Finding no server, its ranks fail with advice to rebuild it, or each
 * runs as a world of its own. So the tasks are given an address, and a rank that calls there ends the step and lets
 * srun say what works. That sees through any wrapper, as no look at the command could.
 *
 * PMIx knows only TCP, where any user of the machine may call. A caller counts only if it knows the world's name.
 */
#include "shepherd.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static int listener = -1;
static struct sockaddr_in address;

int pmix_open(const struct spec *spec) {
    if (!spec->world_name) return -1;
    address = (struct sockaddr_in){.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    int patience_seconds = 600; /* a caller is accepted only once it has spoken, so none is ever waited for */
    if (setsockopt(listener, IPPROTO_TCP, TCP_DEFER_ACCEPT, &patience_seconds, sizeof patience_seconds) < 0 ||
        bind(listener, (struct sockaddr *)&address, sizeof address) < 0 || listen(listener, SOMAXCONN) < 0 ||
        getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}) < 0) {
        close_once(&listener);
    }
    return listener;
}

/* The oldest name that clients still read, so that the variables of an mpirun within the step come first. */
void pmix_hand_over(void) {
    if (listener >= 0) setenv("PMIX_SERVER_URI2", text("berth.0;tcp4://127.0.0.1:%d", ntohs(address.sin_port)), 1);
}

void pmix_serve(struct step *step) {
    int caller = accept4(listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (caller < 0) return;
    char greeting[4096];
    ssize_t size = read(caller, greeting, sizeof greeting);
    if (size > 0 && memmem(greeting, size, step->spec.world_name, strlen(step->spec.world_name))) {
        refuse_rank(step, 0, "PMIX", ""); /* left open, or the rank would go on alone */
    } else {
        close(caller);
    }
}
