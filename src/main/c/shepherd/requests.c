#include "shepherd.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/* CLONE_PARENT makes the starter a sibling, so the service is not one of the step's processes. */
static void start_service(const struct step *step, int asker) {
    if (syscall(SYS_clone, CLONE_PARENT | SIGCHLD, 0, 0, 0, 0) != 0) return;
    reset_signals();
    fcntl(asker, F_SETFD, 0); /* the asker waits until the starter, by exiting, closes this */
    execl(step->spec.service_starter, step->spec.service_starter, (char *)NULL);
    _exit(1);
}

bool is_only_the_owner(const struct step *step, int peer) {
    return step->spec.owner && step->spec.owner->uid != 0 && peer_uid(peer) == step->spec.owner->uid;
}

static bool is_a_relays(const struct step *step, int peer, const struct frame *request) {
    return peer == step->relay ? equal(request->kind, "caught") || equal(request->kind, "release")
                               : equal(request->kind, "attach");
}

bool obey(struct step *step, int peer, const struct frame *request) {
    char **fields = request->fields;
    if (is_only_the_owner(step, peer) && !is_a_relays(step, peer, request)) return false;
    if (frame_is(request, "watch", 0)) {
        step->service = peer;
        report_ready(step);
        report_pids(step);
    } else if (frame_is(request, "cancel", 3)) {
        cancel(step, fields[0], atoi(fields[1]), milliseconds_in(fields[2]));
    } else if (frame_is(request, "notice", 1)) {
        tell_owner(step, fields[0]);
    } else if (frame_is(request, "signal", 2)) {
        signal_step(step, atoi(fields[0]), atoi(fields[1]));
    } else if (frame_is(request, "clock", 4)) {
        set_clock(step, request);
    } else if (frame_is(request, "attach", 0)) {
        if (step->phase != AWAITING_RELAY) return false;
        step->relay = peer;
        launch(step);
    } else if (frame_is(request, "caught", 1)) {
        on_relays_signal(step, atoi(fields[0]));
    } else if (frame_is(request, "release", 1)) {
        release(step, atoi(fields[0]));
    } else if (frame_is(request, "start-service", 0)) {
        start_service(step, peer);
        return false;
    }
    return true;
}
