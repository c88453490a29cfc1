/* A shared service is started only by an administrator. A personal one in its place would hand out the same GPUs. */
#include "relay.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>

/* Long enough for a restart. Slurm's commands wait about as long for their controller. */
enum { PATIENCE_MS = 10000, PAUSE_MS = 50 };

int await_shared_service(const struct service *service, bool has_a_job) {
    for (long long waited = 0;; waited += PAUSE_MS) {
        int connection = peer_connect(service->socket);
        if (connection >= 0) return connection;
        /* A new socket is closed to users for a moment, between its binding and its chmod. */
        bool refused = errno == EPERM || (errno == EACCES && waited >= PATIENCE_MS && !has_a_job);
        if (refused) die("cannot use %s: %s", service->socket, strerror(errno));
        if (waited == PATIENCE_MS && !has_a_job) {
            die("this machine's shared service is not running, so no job can be queued or seen; running jobs go on. "
                "An administrator starts it with `sudo berth service start --shared`.");
        }
        if (waited == PATIENCE_MS) {
            fprintf(stderr, "%s: waiting for this machine's shared service, which is not running\n",
                    program_invocation_short_name);
        }
        poll(NULL, 0, PAUSE_MS);
    }
}
