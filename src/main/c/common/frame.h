/* The one encoding of messages, launch specs and exit records. docs/reference/formats.md describes it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define PROTOCOL_VERSION "1"

/* A frame that was read. Every field ends in a NUL, and `fields` ends in NULL, so it can serve as an argv. */
struct frame {
    const char *kind;
    size_t count;
    char **fields;
    size_t *sizes;
    void *storage;
};

/* False at the end of the stream, and for a frame that is cut short or malformed. */
bool frame_read(int fd, struct frame *frame);
/* Whether a whole short frame has arrived, so that reading it cannot block. */
bool frame_is_waiting(int socket);
void frame_free(struct frame *frame);
bool frame_is(const struct frame *frame, const char *kind, size_t least_fields);

/* Frames being written. Start from all zeroes. */
struct frames {
    char *bytes;
    size_t size, capacity, last_start;
};

void frames_begin(struct frames *frames, const char *kind);
void frames_add(struct frames *frames, const char *string);
void frames_add_bytes(struct frames *frames, const void *bytes, size_t size);
void frames_add_number(struct frames *frames, long long number);

/* Two fields from a wait status: the exit code and the signal, of which at least one is 0. */
void frames_add_status(struct frames *frames, int wait_status);

/* Writes the frames and frees them. A closed socket gives false, never SIGPIPE. */
bool frames_send(struct frames *frames, int fd);

/* Sends one frame of at most one field. */
bool frame_send(int fd, const char *kind, const char *field_or_null);
