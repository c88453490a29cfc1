/* The relay's parts, one file each. */
#pragma once

#include "../common/base.h"
#include "../common/frame.h"
#include "../common/peer.h"

/* caller.c: appends the frames that say who calls, with what, and from where. */
void describe_caller(struct frames *frames, char **arguments);

/* java.c: the release folder that holds this program, and the Java programs in it. */
const char *release_folder(void);
/* Gives exec_java the jars in this folder of lib, which no other JVM need open. */
void use_libraries(const char *folder);
/* If that has been removed under a waiting command, goes over to the one at berth.os.ReleaseLink, once there is one. */
void await_release(const char *link);
/* The kind, "berth" or "service", names the JVM's own options and its ahead-of-time cache in lib. */
_Noreturn void exec_java(const char *kind, const char *main_class, char **arguments, char **environment);

/* pin.c: returns only in a child, which is to run `berth pin` in a JVM. The parent becomes the program. */
void fork_pin_planner(void);

/* locate.c */
struct service {
    const char *target; /* "local", a bundled site's name, or a site file's real path */
    const char *socket;
    bool runs_this_job; /* the caller is inside one of this service's jobs */
    bool is_shared;     /* it serves all users, so none of them starts it */
};
struct service locate_service(void);
struct service shared_service(void);

/* shared.c: connects, and waits for a service that is down: a while, or for ever if `has_a_job`. */
int await_shared_service(const struct service *service, bool has_a_job);

/* start.c: connects, and first starts the service if it is not running. Gives -1 if it died at once. */
int connect_to_service(const struct service *service);
/* For `berth service start`. In the foreground this process becomes the service. Returns the exit status. */
int start_on_request(const struct service *service, bool in_foreground);

/* session.c: has the service run one of Slurm's commands, and returns its exit status. */
int relay_command(const char *command, char **arguments);

/* files.c: the service's questions about the caller's files. */
void answer_read(struct frames *answer, const char *path_or_empty, size_t limit);
void answer_read_line(struct frames *answer);
void answer_write(struct frames *answer, const char *path, const char *bytes, size_t size);
void answer_inspect(struct frames *answer, const char *path);

/* farewell.c: what to print if a signal ends this process from now on. Empty for nothing. */
void set_farewell(const char *words);

/* attach.c and hold.c: each stays with a step until it ends, and answers the instruction. See link.h. */
void attach_to_step(const struct frame *instruction, int service);
void hold_allocation(const struct frame *instruction, int service);
