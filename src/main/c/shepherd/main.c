/*
 * A shepherd owns one job step: it starts the task, enforces the time limit, reaps every descendant, and records
 * how the step ended. It needs nothing from the service once started, and exits only when no descendant is left,
 * so its exit is the proof that the step's cores and devices are free.
 *
 * It is given the launch spec as descriptor 3 and a listening socket as descriptor 4. All of it is one loop over
 * descriptors; there are no signal handlers.
 */
#include "shepherd.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { SPEC_FD = 3, LISTENER_FD = 4 };
enum { SIGNALS, LISTENER, FIRST_PEER, MOST_WATCHED = 64 };
enum { KILL_AGAIN_MS = 50 };
static const long long NEVER = LLONG_MAX;

struct step {
    struct spec spec;
    enum { AWAITING_RELAY, RUNNING, ENDING, ENDED } phase;
    long long alarm_ms; /* when the phase runs out */
    const char *cause;  /* an Outcome.Cause, set on leaving RUNNING */
    struct task task;
    int wait_status;
    int streams[3];
    int relay, service; /* among `watched`, or -1 */
    struct pollfd watched[MOST_WATCHED];
    int watched_count;
};

/* Not the wall clock, which can jump. */
static long long now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

static void launch(struct step *step) {
    step->task = start_task(&step->spec, step->streams);
    if (step->task.pid == 0) {
        step->cause = "NOT_LAUNCHED";
        step->phase = ENDED;
        return;
    }
    /* Holding these would keep a pipe open after the task has closed it. */
    close(step->streams[0]);
    close(step->streams[1]);
    step->phase = RUNNING;
    step->alarm_ms = step->spec.time_limit_ms < 0 ? NEVER : now_ms() + step->spec.time_limit_ms;
}

static void print_notice(const struct step *step, const char *format) {
    char notice[512];
    time_t now = time(NULL);
    size_t size = strftime(notice, sizeof notice, format, localtime(&now));
    struct pollfd stream = {.fd = step->streams[2], .events = POLLOUT};
    if (poll(&stream, 1, 0) == 1) write_all(stream.fd, notice, size);
}

/* Safe to repeat: the first cause stands. */
static void end(struct step *step, const char *cause, const char *notice_or_null, long long wait_ms) {
    if (step->phase >= ENDING) return;
    step->cause = cause;
    if (step->phase == AWAITING_RELAY) {
        step->wait_status = SIGTERM;
        step->phase = ENDED;
        return;
    }
    if (notice_or_null) print_notice(step, notice_or_null);
    signal_family(SIGTERM);
    signal_family(SIGCONT);
    step->phase = ENDING;
    step->alarm_ms = now_ms() + wait_ms;
}

static void cancel(struct step *step) {
    end(step, "CANCELLED", step->spec.cancel_notice, step->spec.kill_wait_ms);
}

static void on_alarm(struct step *step) {
    if (step->phase == AWAITING_RELAY) {
        cancel(step);
    } else if (step->phase == RUNNING) {
        end(step, "TIMED_OUT", step->spec.timeout_notice, step->spec.kill_wait_ms);
    } else {
        signal_family(SIGKILL); /* again and again, since a process may fork while the family is listed */
        step->alarm_ms = now_ms() + KILL_AGAIN_MS;
    }
}

static void reap(struct step *step) {
    bool task_ended = false;
    int status;
    pid_t pid;
    while ((pid = waitpid(-1, &status, WNOHANG | __WALL)) > 0) {
        if (pid != step->task.pid) continue;
        step->wait_status = status;
        step->task.pid = 0;
        task_ended = true;
    }
    if (pid < 0 && errno == ECHILD) {
        if (step->phase == RUNNING) step->cause = "EXITED";
        step->phase = ENDED;
    } else if (task_ended) {
        end(step, "EXITED", NULL, step->spec.straggler_wait_ms);
    }
}

static void on_signal(struct step *step) {
    struct signalfd_siginfo caught;
    if (read(step->watched[SIGNALS].fd, &caught, sizeof caught) != sizeof caught) return;
    /* The service never signals a shepherd, so TERM means that the machine is going down. */
    if (caught.ssi_signo == SIGTERM) end(step, "NODE_DOWN", NULL, step->spec.kill_wait_ms);
    if (step->phase == RUNNING || step->phase == ENDING) reap(step);
}

/* CLONE_PARENT makes the starter a sibling, so the service is not one of the step's processes. */
static void start_service(const struct step *step, int asker) {
    if (syscall(SYS_clone, CLONE_PARENT | SIGCHLD, 0, 0, 0, 0) != 0) return;
    reset_signals();
    fcntl(asker, F_SETFD, 0); /* the asker waits until the starter, by exiting, closes this */
    execl(step->spec.service_starter, step->spec.service_starter, (char *)NULL);
    _exit(1);
}

/* Returns whether to go on listening to this peer. */
static bool obey(struct step *step, int peer, const struct frame *request) {
    if (frame_is(request, "watch", 0)) {
        step->service = peer;
        return frame_send(peer, "ready", PROTOCOL_VERSION);
    } else if (frame_is(request, "cancel", 0)) {
        cancel(step);
    } else if (frame_is(request, "attach", 0)) {
        if (step->phase != AWAITING_RELAY || !peer_receive_streams(peer, step->streams)) return false;
        step->relay = peer;
        launch(step);
    } else if (frame_is(request, "signal", 1)) {
        int number = atoi(request->fields[0]);
        if (number == SIGTERM) cancel(step);
        if (step->phase == RUNNING) signal_family(number);
    } else if (frame_is(request, "start-service", 0)) {
        start_service(step, peer);
        return false;
    }
    return true;
}

static void on_peer(struct step *step, int index) {
    int peer = step->watched[index].fd;
    struct frame request;
    if (frame_read(peer, &request)) {
        bool keep = obey(step, peer, &request);
        frame_free(&request);
        if (keep) return;
    }
    close(peer);
    step->watched[index] = step->watched[--step->watched_count];
    if (peer == step->service) step->service = -1;
    if (peer == step->relay) {
        step->relay = -1;
        cancel(step);
    }
}

static void on_connection(struct step *step) {
    int peer = accept4(LISTENER_FD, NULL, NULL, SOCK_CLOEXEC);
    if (peer < 0) return;
    if (!peer_is_trusted(peer)) {
        close(peer);
        return;
    }
    /* A peer that stalls in mid-frame must not hold up the time limit. */
    setsockopt(peer, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = 5}, sizeof(struct timeval));
    step->watched[step->watched_count++] = (struct pollfd){.fd = peer, .events = POLLIN};
}

static void handle_next_events(struct step *step) {
    long long left = step->alarm_ms - now_ms();
    if (left <= 0) {
        on_alarm(step);
        left = 0;
    }
    step->watched[LISTENER].events = step->watched_count < MOST_WATCHED ? POLLIN : 0;
    if (poll(step->watched, step->watched_count, left < INT_MAX ? (int)left : INT_MAX) <= 0) return;
    if (step->watched[SIGNALS].revents) on_signal(step);
    for (int i = step->watched_count - 1; i >= FIRST_PEER; i--) {
        if (step->watched[i].revents) on_peer(step, i);
    }
    if (step->watched[LISTENER].revents) on_connection(step);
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

int main(void) {
    setsid();
    close_from(LISTENER_FD + 1);
    fcntl(LISTENER_FD, F_SETFD, FD_CLOEXEC);
    if (prctl(PR_SET_CHILD_SUBREAPER, 1) < 0) die("cannot adopt orphans: %s", strerror(errno));

    struct step step = {.spec = read_spec(SPEC_FD), .relay = -1, .service = -1, .watched_count = FIRST_PEER};
    close(SPEC_FD);
    step.watched[SIGNALS] = (struct pollfd){.fd = take_over_signals(), .events = POLLIN};
    step.watched[LISTENER] = (struct pollfd){.fd = LISTENER_FD};
    int record = open_record(&step.spec);

    step.alarm_ms = now_ms() + step.spec.attach_wait_ms;
    if (step.spec.attach_wait_ms == 0) launch(&step);
    while (step.phase != ENDED) handle_next_events(&step);

    write_record(record, step.cause, step.wait_status, step.task.failure);
    /* A watching service commits the outcome at once. Without one, this file is the only copy. */
    if (step.service < 0) fsync(record);
    return 0;
}
