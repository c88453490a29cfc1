/* Each reader goes at its own pace, since most ranks of a parallel program never read their input at all. */
#include "link.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { CHUNK = 64 << 10, LARGEST_BACKLOG = 64 << 20, BACKGROUND_CHECK_MS = 250 };

struct reader {
    int destination;
    size_t taken; /* of the backlog */
    struct reader *next;
};

static struct reader *readers;
static char *backlog;
static size_t backlog_size, backlog_capacity;
static bool ended;

void input_add(int destination) {
    fcntl(destination, F_SETFL, O_NONBLOCK);
    struct reader *reader = resize(NULL, sizeof *reader);
    *reader = (struct reader){destination, .next = readers};
    readers = reader;
}

bool input_has_ended(void) {
    return ended;
}

/* What is typed then is for the shell. */
static bool is_in_background(void) {
    pid_t foreground = tcgetpgrp(0);
    return foreground > 0 && foreground != getpgrp();
}

static void on_input(void *unused) {
    (void)unused;
    if (backlog_size + CHUNK > backlog_capacity) backlog = resize(backlog, backlog_capacity = 2 * backlog_size + CHUNK);
    ssize_t size = read(0, backlog + backlog_size, CHUNK);
    if (size > 0) backlog_size += size;
    ended = size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR && !is_in_background());
}

static void on_room(void *subject) {
    struct reader *reader = subject;
    ssize_t size = write(reader->destination, backlog + reader->taken, backlog_size - reader->taken);
    if (size > 0) reader->taken += size;
    if (size < 0 && errno != EAGAIN && errno != EINTR) close_once(&reader->destination);
}

static void forget_what_all_have_taken(void) {
    size_t least = backlog_size;
    for (struct reader *reader = readers; reader; reader = reader->next) {
        if (reader->destination >= 0 && reader->taken < least) least = reader->taken;
    }
    if (least == 0 || least < backlog_size / 2) return;
    memmove(backlog, backlog + least, backlog_size -= least);
    for (struct reader *reader = readers; reader; reader = reader->next) {
        if (reader->destination >= 0) reader->taken -= least;
    }
}

void input_watch(void) {
    forget_what_all_have_taken();
    bool one_waits = false;
    for (struct reader *reader = readers; reader; reader = reader->next) {
        if (reader->taken < backlog_size) {
            watch(reader->destination, POLLOUT, on_room, reader);
        } else if (ended) {
            close_once(&reader->destination);
        } else if (reader->destination >= 0) {
            one_waits = true;
        }
    }
    if (!one_waits || backlog_size >= LARGEST_BACKLOG) return;
    if (is_in_background()) {
        wake_within(BACKGROUND_CHECK_MS); /* nothing tells a running process that it is in the foreground again */
    } else {
        watch(0, POLLIN, on_input, NULL);
    }
}
