/*
 * A shepherd owns one job step: it starts the tasks, enforces the time limit, reaps every descendant, and records
 * how the step ended. It needs nothing from the service once started, and exits only when no descendant is left,
 * so its exit is the proof that the step's cores and devices are free. A step with no task holds salloc's job.
 *
 * It is given the launch spec as descriptor 3 and a listening socket as descriptor 4. All of it is one loop over
 * descriptors; there are no signal handlers.
 */
#include "shepherd.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

enum { SPEC_FD = 3, LISTENER_FD = 4 };
enum { SIGNALS, LISTENER, PMI, PMIX, FIRST_PEER, MOST_WATCHED = 64 };

static struct pollfd watched[MOST_WATCHED];
static int watched_count = FIRST_PEER;

static void on_signal(struct step *step) {
    struct signalfd_siginfo caught;
    if (read(watched[SIGNALS].fd, &caught, sizeof caught) != sizeof caught) return;
    /* The service never signals a shepherd, so TERM means that the machine is going down. */
    if (caught.ssi_signo == SIGTERM) on_shutdown(step);
    reap(step);
}

static void on_peer(struct step *step, int index) {
    int peer = watched[index].fd;
    struct frame request;
    /* A relay writes each frame at once. An owner who trickled one could hold up the time limit. */
    if ((!is_only_the_owner(step, peer) || frame_is_waiting(peer)) && frame_read(peer, &request)) {
        bool keep = obey(step, peer, &request);
        frame_free(&request);
        if (keep) return;
    }
    close(peer);
    watched[index] = watched[--watched_count];
    if (peer == step->service) step->service = -1;
    if (peer == step->relay) {
        step->relay = -1;
        cancel(step, step->spec.cancel_notice, SIGTERM, step->spec.kill_wait_ms);
    }
}

static void on_connection(const struct step *step) {
    int peer = accept4(LISTENER_FD, NULL, NULL, SOCK_CLOEXEC);
    if (peer < 0) return;
    /* An owner cannot take every place, and so shut the service out. */
    if (is_only_the_owner(step, peer) ? watched_count >= MOST_WATCHED / 2 : !peer_is_trusted(peer)) {
        close(peer);
        return;
    }
    /* A peer that stalls in mid-frame must not hold up the time limit. */
    struct timeval patience = {.tv_sec = 5};
    setsockopt(peer, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(peer, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    watched[watched_count++] = (struct pollfd){.fd = peer, .events = POLLIN};
}

static void handle_next_events(struct step *step) {
    moment next_alarm = sound_alarms(step);
    if (step->phase == ENDED) return;
    long long left_ms = (next_alarm - now()) / 1000 + 1;
    watched[LISTENER].events = watched_count < MOST_WATCHED ? POLLIN : 0;
    /* Ranks that are being ended are left waiting, so that they add no errors of their own. */
    if (step->phase == ENDING) watched[PMI].fd = watched[PMIX].fd = -1;
    if (poll(watched, watched_count, left_ms < 0 ? 0 : left_ms < INT_MAX ? (int)left_ms : INT_MAX) <= 0) return;
    /* First, because what happened may be the work of another step's time limit, which is this one's too. */
    sound_alarms(step);
    /* Before the exits, since a rank that aborts says so and then exits. */
    if (watched[PMI].revents) pmi_serve(step);
    if (watched[PMIX].revents) pmix_serve(step);
    if (watched[SIGNALS].revents) on_signal(step);
    for (int i = watched_count - 1; i >= FIRST_PEER; i--) {
        if (watched[i].revents) on_peer(step, i);
    }
    if (watched[LISTENER].revents) on_connection(step);
}

static int take_over_signals(void) {
    reset_signals();
    sigset_t all, wanted;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGCHLD);
    sigaddset(&wanted, SIGTERM);
    return signalfd(-1, &wanted, SFD_CLOEXEC);
}

/* Given a hosts file, a shepherd only finds out whether this machine lets it name nodes, and prints why not. */
static int try_naming_a_node(const char *hosts_file) {
    const char *failure = prepare_nodes();
    if (!failure) failure = enter_node("trial", hosts_file);
    if (failure) puts(failure);
    return failure != NULL;
}

int main(int count, char **arguments) {
    if (count > 1 && equal(arguments[1], "--as-owner")) exec_as_owner();
    if (count > 1) return try_naming_a_node(arguments[1]);
    setsid();
    close_from(LISTENER_FD + 1);
    fcntl(LISTENER_FD, F_SETFD, FD_CLOEXEC);
    if (prctl(PR_SET_CHILD_SUBREAPER, 1) < 0) die("cannot adopt orphans: %s", strerror(errno));

    struct step step = new_step(read_spec(SPEC_FD));
    close(SPEC_FD);
    if (step.spec.mark) mark_family(step.spec.mark);
    watched[SIGNALS] = (struct pollfd){.fd = take_over_signals(), .events = POLLIN};
    watched[LISTENER] = (struct pollfd){.fd = LISTENER_FD};
    watched[PMI] = (struct pollfd){.fd = pmi_open(&step.spec), .events = POLLIN};
    watched[PMIX] = (struct pollfd){.fd = pmix_open(&step.spec), .events = POLLIN};
    int record = open_record(&step.spec);

    if (step.spec.attach_wait_ms == 0) launch(&step);
    while (step.phase != ENDED) handle_next_events(&step);

    account_for_limits(&step);
    write_record(record, &step);
    report_failures(&step);
    /* A watching service commits the outcome at once. Without one, this file is the only copy. */
    if (step.service < 0) fsync(record);
    return 0;
}
