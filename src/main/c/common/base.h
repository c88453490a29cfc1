/* What both programs need and libc lacks. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Prints "PROGRAM: error: ..." and exits with `failure_status`. */
_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));
extern int failure_status;

/* Both programs are short-lived or idle, so running out of memory simply ends them. */
void *resize(void *memory, size_t size);
char *text(const char *format, ...) __attribute__((format(printf, 1, 2)));

bool equal(const char *a, const char *b);
bool write_all(int fd, const void *bytes, size_t size);

/* The part of a path before, or after, its last slash. */
char *folder_of(const char *path);
const char *name_of(const char *path);

/* Gives the process the signal handling of a fresh login: nothing blocked, nothing ignored. */
void reset_signals(void);
void unblock_signals(void);
void close_from(int first);

/* Closes the descriptor unless it is -1, which it then becomes. */
void close_once(int *fd);
