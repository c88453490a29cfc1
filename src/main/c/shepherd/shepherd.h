/* The shepherd's parts, one file each. */
#pragma once

#include "../common/base.h"
#include "../common/frame.h"
#include "../common/peer.h"

#include <sys/types.h>

/* spec.c: everything that the service decided about the step. docs/formats.md lists the frames. */
struct spec {
    const char *record_path, *service_starter;
    const char *script_path, *script; /* NULL for a command */
    size_t script_size;
    char **arguments, **environment, **limits, **cpus;
    const char *pid_variable, *folder;
    mode_t umask;
    const char *stream_paths[3]; /* empty: the attached relay's stream */
    long long time_limit_ms, kill_wait_ms, straggler_wait_ms, attach_wait_ms;
    const char *cancel_notice, *timeout_notice; /* strftime formats */
};
struct spec read_spec(int fd);

/* task.c: the step's first process. */
struct task {
    pid_t pid;     /* 0 if it could not be created */
    char *failure; /* why the program was not run, or NULL */
};
/* Opens the streams that the spec names into `streams`, and returns once the program runs or cannot. */
struct task start_task(const struct spec *spec, int streams[3]);

/* family.c: signals every descendant of this process. */
void signal_family(int number);

/* record.c: the file that tells the service, now or after a restart, how the step ended. */
int open_record(const struct spec *spec);
void write_record(int record, const char *cause, int wait_status, const char *failure_or_null);
