#include "link.h"

struct action {
    void (*ready)(void *);
    void *subject;
};

static struct pollfd *watched;
static struct action *actions;
static size_t count, capacity;
static int timeout_ms = -1;

void watch(int fd, short events, void (*ready)(void *), void *subject) {
    if (fd < 0) return;
    if (count == capacity) {
        capacity = 2 * capacity + 16;
        watched = resize(watched, capacity * sizeof *watched);
        actions = resize(actions, capacity * sizeof *actions);
    }
    watched[count] = (struct pollfd){.fd = fd, .events = events};
    actions[count++] = (struct action){ready, subject};
}

void wake_within(int milliseconds) {
    timeout_ms = milliseconds;
}

void await_events(void) {
    poll(watched, count, timeout_ms);
    for (size_t i = 0; i < count; i++) {
        if (watched[i].revents) actions[i].ready(actions[i].subject);
    }
    count = 0;
    timeout_ms = -1;
}
