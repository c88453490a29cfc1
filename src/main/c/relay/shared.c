/* A shared service is started only by an administrator. A personal one in its place would hand out the same GPUs. */
#include "relay.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Long enough for a restart. Slurm's commands wait about as long for their controller. */
enum { PATIENCE_MS = 10000, LONGEST_START_MS = 120000, PAUSE_MS = 50 };

/* The service holds this lock until it listens; see Startup.java. */
static bool is_starting(const struct service *service) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s/starting", (int)(strrchr(service->socket, '/') - service->socket),
             service->socket);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return false;
    struct flock lock = {.l_type = F_RDLCK, .l_whence = SEEK_SET};
    bool held = fcntl(file, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    close(file);
    return held;
}

int await_shared_service(const struct service *service, bool has_a_job) {
    for (long long waited = 0;; waited += PAUSE_MS) {
        /* Asked first, since the lock goes only once the socket is there. */
        bool starting = waited >= PATIENCE_MS && is_starting(service);
        bool gives_up = !has_a_job && waited >= (starting ? LONGEST_START_MS : PATIENCE_MS);
        int connection = peer_connect(service->socket);
        if (connection >= 0) return connection;
        /* A new socket is closed to users for a moment, between its binding and its chmod. */
        bool refused = errno == EPERM || (errno == EACCES && gives_up);
        if (refused) die("cannot use %s: %s", service->socket, strerror(errno));
        if (gives_up && starting) die("this machine's shared service is still starting; try again, or see its log");
        if (gives_up) {
            die("this machine's shared service is not running, so no job can be queued or seen; running jobs go on. "
                "An administrator starts it with `sudo berth service start --shared`.");
        }
        if (waited == PATIENCE_MS) {
            fprintf(stderr, "%s: waiting for this machine's shared service, which is %s\n",
                    program_invocation_short_name, starting ? "starting" : "not running");
        }
        poll(NULL, 0, PAUSE_MS);
    }
}
