/* Tasks that share a file or a stream take turns by whole lines, each behind its task's label if it has one. */
#include "link.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHUNK = 64 << 10, LONGEST_LINE = 1 << 20 };

struct sink {
    const char *name;
    int fd;
    bool may_block, complained, has_no_reader;
    struct sink *next;
};

struct bytes {
    char *start;
    size_t size, capacity;
};

struct channel {
    int source;
    struct sink *sink;
    const char *label;
    bool whole_lines, in_mid_line;
    struct bytes held;
    struct channel *next;
};

static struct sink *sinks;
static struct channel *channels, **channels_end = &channels;

static struct sink *find_sink(const char *name) {
    struct sink *sink = sinks;
    while (sink && !equal(sink->name, name)) sink = sink->next;
    return sink;
}

static struct sink *add_sink(const char *name, int fd) {
    struct stat status;
    struct sink *sink = resize(NULL, sizeof *sink);
    *sink = (struct sink){name, fd, .may_block = fstat(fd, &status) < 0 || !S_ISREG(status.st_mode), .next = sinks};
    return sinks = sink;
}

struct sink *own_sink(int fd) {
    const char *name = fd == 1 ? "standard output" : "standard error";
    return find_sink(name) ? find_sink(name) : add_sink(name, fd);
}

struct sink *file_sink(const char *path, bool appends) {
    struct sink *known = find_sink(path);
    if (known) return known;
    /* Always O_APPEND, since the job's script or another step may write to the same file. */
    int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_NOCTTY | O_CLOEXEC | (appends ? 0 : O_TRUNC), 0666);
    return fd < 0 ? NULL : add_sink(path, fd);
}

/* A pipe takes this much whole and without blocking, so other writers' lines fall only between ours. */
static size_t piece_for_a_pipe(const char *bytes, size_t size) {
    if (size <= PIPE_BUF) return size;
    const char *line_end = memrchr(bytes, '\n', PIPE_BUF);
    return line_end ? (size_t)(line_end + 1 - bytes) : PIPE_BUF;
}

/* A full disk costs the output, not the job. */
static void deliver(struct sink *sink, const char *bytes, size_t size) {
    for (size_t piece; size > 0 && !sink->has_no_reader; bytes += piece, size -= piece) {
        piece = sink->may_block ? piece_for_a_pipe(bytes, size) : size;
        if (sink->may_block && !link_await_room(sink->fd)) {
            sink->has_no_reader = true;
        } else if (!write_all(sink->fd, bytes, piece)) {
            sink->has_no_reader = errno == EPIPE;
            if (sink->has_no_reader || sink->complained) return;
            dprintf(2, "%s: error: cannot write to %s: %s\n", program_invocation_short_name, sink->name,
                    strerror(errno));
            sink->complained = true;
        }
    }
}

static void append(struct bytes *bytes, const char *more, size_t size) {
    if (bytes->size + size >= bytes->capacity) {
        bytes->start = resize(bytes->start, bytes->capacity = 2 * (bytes->size + size) + 1);
    }
    memcpy(bytes->start + bytes->size, more, size);
    bytes->size += size;
}

static void pass_on(struct channel *channel, size_t size) {
    static struct bytes labelled;
    struct bytes *held = &channel->held;
    if (size == 0) return;
    labelled.size = 0;
    for (size_t at = 0, length; *channel->label && at < size; at += length) {
        const char *line_end = memchr(held->start + at, '\n', size - at);
        length = line_end ? (size_t)(line_end + 1 - held->start) - at : size - at;
        if (!channel->in_mid_line) append(&labelled, channel->label, strlen(channel->label));
        append(&labelled, held->start + at, length);
        channel->in_mid_line = !line_end;
    }
    deliver(channel->sink, labelled.size ? labelled.start : held->start, labelled.size ? labelled.size : size);
    memmove(held->start, held->start + size, held->size -= size);
}

/* A carriage return ends a line too, or a progress bar would never show; but not between labels. */
static size_t ready_size(const struct channel *channel, size_t fresh) {
    const struct bytes *held = &channel->held;
    if (!channel->whole_lines || held->size >= LONGEST_LINE) return held->size;
    const char *start = held->start + held->size - fresh, *line_end = memrchr(start, '\n', fresh);
    const char *carriage_return = *channel->label ? NULL : memrchr(start, '\r', fresh);
    if (!line_end || (carriage_return && carriage_return > line_end)) line_end = carriage_return;
    return line_end ? line_end + 1 - held->start : 0;
}

static void finish(struct channel *channel) {
    if (*channel->label && (channel->held.size > 0 || channel->in_mid_line)) append(&channel->held, "\n", 1);
    pass_on(channel, channel->held.size);
    close_once(&channel->source);
}

/* Returns whether there may be more. A task whose output has no reader gets SIGPIPE, as it would without srun. */
static bool pump(struct channel *channel) {
    static char chunk[CHUNK];
    if (channel->source < 0) return false;
    ssize_t size = read(channel->source, chunk, CHUNK);
    if (size < 0 && (errno == EAGAIN || errno == EINTR)) return false;
    if (size > 0) {
        append(&channel->held, chunk, size);
        pass_on(channel, ready_size(channel, size));
    }
    if (size <= 0 || channel->sink->has_no_reader) finish(channel);
    return channel->source >= 0;
}

static void on_output(void *channel) {
    pump(channel);
}

void output_add(int source, struct sink *sink, const char *label, bool whole_lines) {
    fcntl(source, F_SETFL, O_NONBLOCK);
    *channels_end = resize(NULL, sizeof **channels_end);
    **channels_end = (struct channel){source, sink, label, .whole_lines = whole_lines};
    channels_end = &(*channels_end)->next;
}

void output_watch(void) {
    for (struct channel *channel = channels; channel; channel = channel->next) {
        watch(channel->source, POLLIN, on_output, channel);
    }
}

void output_drain(void) {
    for (struct channel *channel = channels; channel; channel = channel->next) pump(channel);
}

void output_finish(void) {
    for (struct channel *channel = channels; channel; channel = channel->next) {
        while (pump(channel)) continue;
        finish(channel);
    }
}
