#include "frame.h"

#include "base.h"

#include <arpa/inet.h>
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LENGTH_SIZE = 4, LARGEST_FRAME = 64 << 20 };

static bool read_all(int fd, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t got = read(fd, (char *)bytes + done, size - done);
        if (got == 0 || (got < 0 && errno != EINTR)) return false;
        if (got > 0) done += got;
    }
    return true;
}

static size_t get_length(const char *at) {
    uint32_t length;
    memcpy(&length, at, LENGTH_SIZE);
    return ntohl(length);
}

static void put_length(char *at, size_t value) {
    uint32_t length = htonl(value);
    memcpy(at, &length, LENGTH_SIZE);
}

/* The number of strings in a frame's body, or 0 if it is malformed. */
static size_t count_strings(const char *body, size_t size) {
    size_t count = 0;
    for (size_t at = 0; at < size; count++) {
        if (size - at <= LENGTH_SIZE) return 0;
        size_t length = get_length(body + at);
        at += LENGTH_SIZE;
        if (length >= size - at || body[at + length] != '\0') return 0;
        at += length + 1;
    }
    return count;
}

bool frame_read(int fd, struct frame *frame) {
    char header[LENGTH_SIZE];
    if (!read_all(fd, header, LENGTH_SIZE)) return false;
    size_t size = get_length(header);
    if (size > LARGEST_FRAME) return false;
    char *body = resize(NULL, size);
    size_t strings = read_all(fd, body, size) ? count_strings(body, size) : 0;
    if (strings == 0 || strlen(body + LENGTH_SIZE) != get_length(body)) {
        free(body);
        return false;
    }
    *frame = (struct frame){.kind = body + LENGTH_SIZE,
                            .count = strings - 1,
                            .fields = resize(NULL, strings * sizeof(char *)),
                            .sizes = resize(NULL, strings * sizeof(size_t)),
                            .storage = body};
    char *at = body + LENGTH_SIZE + get_length(body) + 1;
    for (size_t i = 0; i < frame->count; i++) {
        frame->sizes[i] = get_length(at);
        frame->fields[i] = at + LENGTH_SIZE;
        at += LENGTH_SIZE + frame->sizes[i] + 1;
    }
    frame->fields[frame->count] = NULL;
    return true;
}

bool frame_is_waiting(int socket) {
    char start[256];
    ssize_t size = recv(socket, start, sizeof start, MSG_PEEK | MSG_DONTWAIT);
    return size >= LENGTH_SIZE && get_length(start) <= (size_t)size - LENGTH_SIZE;
}

void frame_free(struct frame *frame) {
    free(frame->fields);
    free(frame->sizes);
    free(frame->storage);
}

bool frame_is(const struct frame *frame, const char *kind, size_t least_fields) {
    return equal(frame->kind, kind) && frame->count >= least_fields;
}

static char *extend(struct frames *frames, size_t more) {
    if (frames->size + more > frames->capacity) {
        frames->capacity = 2 * (frames->size + more) + 8192;
        frames->bytes = resize(frames->bytes, frames->capacity);
    }
    frames->size += more;
    return frames->bytes + frames->size - more;
}

void frames_begin(struct frames *frames, const char *kind) {
    frames->last_start = frames->size;
    extend(frames, LENGTH_SIZE);
    frames_add(frames, kind);
}

void frames_add_bytes(struct frames *frames, const void *bytes, size_t size) {
    char *at = extend(frames, LENGTH_SIZE + size + 1);
    put_length(at, size);
    if (size > 0) memcpy(at + LENGTH_SIZE, bytes, size);
    at[LENGTH_SIZE + size] = '\0';
    put_length(frames->bytes + frames->last_start, frames->size - frames->last_start - LENGTH_SIZE);
}

void frames_add(struct frames *frames, const char *string) {
    frames_add_bytes(frames, string, strlen(string));
}

void frames_add_number(struct frames *frames, long long number) {
    char digits[24];
    snprintf(digits, sizeof digits, "%lld", number);
    frames_add(frames, digits);
}

void frames_add_status(struct frames *frames, int wait_status) {
    frames_add_number(frames, WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 0);
    frames_add_number(frames, WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : 0);
}

bool frames_send(struct frames *frames, int fd) {
    size_t done = 0;
    while (done < frames->size) {
        ssize_t sent = send(fd, frames->bytes + done, frames->size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno == ENOTSOCK) sent = write(fd, frames->bytes + done, frames->size - done);
        if (sent < 0 && errno != EINTR) break;
        if (sent > 0) done += sent;
    }
    bool whole = done == frames->size;
    free(frames->bytes);
    *frames = (struct frames){0};
    return whole;
}

bool frame_send(int fd, const char *kind, const char *field_or_null) {
    struct frames frames = {0};
    frames_begin(&frames, kind);
    if (field_or_null) frames_add(&frames, field_or_null);
    return frames_send(&frames, fd);
}
