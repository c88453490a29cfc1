/*
 * The parts with which srun and salloc stay with their step. A relay has at most one step, so each part keeps its
 * own state. None of them needs the service, so a step goes on through the service's restart.
 */
#pragma once

#include "relay.h"

#include <poll.h>
#include <signal.h>

/* events.c: each turn, the parts say what they wait for, and then the loop waits. */
void watch(int fd, short events, void (*ready)(void *), void *subject);
void wake_within(int milliseconds);
void await_events(void);

/* link.c: the connection to the shepherd, whose news goes on to the service for it to put into words. */
struct link_events {
    void (*on_signal)(int number);
    void (*before_news)(void); /* or NULL */
    bool postpones_news;
};
/* False if the step has ended, or if this relay has been linked before and a new service only asks again. */
bool link_open(const char *shepherd_socket, int service, struct link_events events);
bool link_is_open(void);
bool link_send(const char *kind, long long number);
bool link_send_streams(const int streams[3]);
void link_watch(void);
/* Waits until the descriptor can be written, and passes on signals meanwhile. False if a signal says to give up. */
bool link_await_room(int fd);
/* For a child, which must not inherit the blocked signals. */
void link_restore_signals(void);
/* News of the relay's own is added to this. */
struct frames *link_news(void);
/* Sends the news that is left, and the answer. */
void link_close(int service, struct frames *answer);

/* output.c: from the tasks' pipes to files and to this process's streams. */
struct sink;
struct sink *own_sink(int fd);
struct sink *file_sink(const char *path, bool appends); /* NULL and errno on failure */
void output_add(int source, struct sink *sink, const char *label, bool whole_lines);
void output_watch(void);
void output_drain(void);
void output_finish(void);

/* input.c: from this process's input to each task that reads it. */
void input_add(int destination);
void input_watch(void);
bool input_has_ended(void);

/* terminal.c: each gives the near end, or -1, and puts the task's end in `far`. */
int terminal_open(int *far);       /* stands in for this process's own, which becomes raw */
int terminal_open_plain(int *far); /* only keeps the C library from buffering */
void terminal_resize(void);
void terminal_restore(void);
