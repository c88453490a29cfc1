#include "link.h"

#include <sys/signalfd.h>
#include <unistd.h>

enum { LAST_OUTPUT_WAIT_MS = 2000 };

static int shepherd = -1, service = -1, signals = -1;
static struct link_events events;
static sigset_t earlier_mask;
static bool was_linked, service_was_lost, told_to_leave;

/* Kept while there is no service to tell. */
static struct frames news;

static void take_over_signals(void) {
    sigset_t taken;
    sigemptyset(&taken);
    const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGPIPE, SIGWINCH, SIGCHLD, SIGTTIN, 0};
    for (const int *number = numbers; *number; number++) {
        struct sigaction action;
        sigaction(*number, NULL, &action);
        bool under_nohup = *number == SIGHUP && action.sa_handler == SIG_IGN;
        if (!under_nohup) sigaddset(&taken, *number);
    }
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, a child's status would be lost */
    sigprocmask(SIG_BLOCK, &taken, &earlier_mask);
    signals = signalfd(-1, &taken, SFD_CLOEXEC | SFD_NONBLOCK);
}

void link_restore_signals(void) {
    sigprocmask(SIG_SETMASK, &earlier_mask, NULL);
}

bool link_open(const char *shepherd_socket, int service_connection, struct link_events wanted) {
    service_was_lost = false;
    if (was_linked || (shepherd = peer_connect(shepherd_socket)) < 0) return false;
    was_linked = true;
    service = service_connection;
    events = wanted;
    take_over_signals();
    return true;
}

bool link_is_open(void) {
    return shepherd >= 0;
}

bool link_send(const char *kind, long long number) {
    struct frames request = {0};
    frames_begin(&request, kind);
    frames_add_number(&request, number);
    return frames_send(&request, shepherd);
}

bool link_send_streams(const int streams[3]) {
    return peer_send_streams(shepherd, streams);
}

struct frames *link_news(void) {
    return &news;
}

static void on_signal(void *unused) {
    (void)unused;
    struct signalfd_siginfo caught;
    if (read(signals, &caught, sizeof caught) != sizeof caught) return;
    int number = caught.ssi_signo;
    if (number == SIGHUP || number == SIGINT || number == SIGQUIT || number == SIGTERM) told_to_leave = true;
    if (number != SIGPIPE && number != SIGTTIN) events.on_signal(number);
}

static void print_error(const struct frame *err) {
    if (link_await_room(2)) write_all(2, err->fields[0], err->sizes[0]);
}

static void pass_on(const struct frame *item) {
    frames_begin(&news, item->kind);
    for (size_t i = 0; i < item->count; i++) frames_add(&news, item->fields[i]);
    if (!service_was_lost && !events.postpones_news) frames_send(&news, service);
}

static void on_shepherd(void *unused) {
    (void)unused;
    struct frame item;
    if (!frame_read(shepherd, &item)) {
        close_once(&shepherd);
        return;
    }
    if (events.before_news) events.before_news();
    if (frame_is(&item, "err", 1)) {
        print_error(&item);
    } else {
        pass_on(&item);
    }
    frame_free(&item);
}

static void on_service(void *unused) {
    (void)unused;
    struct frame instruction;
    if ((service_was_lost = !frame_read(service, &instruction))) return;
    if (frame_is(&instruction, "err", 1)) print_error(&instruction);
    frame_free(&instruction);
}

void link_watch(void) {
    if (!service_was_lost) watch(service, POLLIN, on_service, NULL);
    watch(signals, POLLIN, on_signal, NULL);
    watch(shepherd, POLLIN, on_shepherd, NULL);
}

bool link_await_room(int fd) {
    /* Only once the step has gone is there reason to give up on a slow reader. */
    for (bool step_has_gone = shepherd < 0;;) {
        struct pollfd watched[] = {
            {.fd = fd, .events = POLLOUT}, {.fd = signals, .events = POLLIN}, {.fd = step_has_gone ? -1 : shepherd}};
        if (poll(watched, 3, step_has_gone && told_to_leave ? LAST_OUTPUT_WAIT_MS : -1) == 0) return false;
        if (watched[1].revents) on_signal(NULL);
        if (watched[0].revents) return true;
        if (watched[2].revents) step_has_gone = true;
    }
}

void link_close(int service_connection, struct frames *answer) {
    close_once(&shepherd);
    if (signals >= 0) {
        /* These came too late for the step, and must not end the relay before it has reported. */
        for (struct signalfd_siginfo late; read(signals, &late, sizeof late) > 0;) continue;
        close_once(&signals);
        link_restore_signals();
    }
    if (!service_was_lost) frames_send(&news, service_connection);
    frames_send(answer, service_connection);
}
