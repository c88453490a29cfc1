/* The relay's parts, one file each. */
#pragma once

#include "../common/base.h"
#include "../common/frame.h"
#include "../common/peer.h"

/* caller.c: appends the frames that say who calls, with what, and from where. */
void describe_caller(struct frames *frames, char **arguments);

/* java.c: the release folder that holds this program, and the Java programs in it. */
const char *release_folder(void);
_Noreturn void exec_java(const char *main_class, char **arguments, char **environment);

/* locate.c */
struct service {
    const char *target; /* "local", or a site file's real path */
    const char *socket;
    bool runs_this_job; /* the caller is inside one of this service's jobs */
};
struct service locate_service(void);

/* start.c: connects, and first starts the service if it is not running. Gives -1 if it died at once. */
int connect_to_service(const struct service *service);

/* session.c: has the service run one of Slurm's commands, and returns its exit status. */
int relay_command(const char *command, char **arguments);

/* files.c: the service's questions about the caller's files. */
void answer_read(struct frames *answer, const char *path_or_empty, size_t limit);
void answer_inspect(struct frames *answer, const char *path);

/* attach.c: lends a step this process's streams and signals, until the step ends. */
void attach_to_step(const char *shepherd_socket);
