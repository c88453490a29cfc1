#include "relay.h"

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static void add_list(struct frames *frames, const char *kind, char **strings) {
    frames_begin(frames, kind);
    while (*strings) frames_add(frames, *strings++);
}

void describe_caller(struct frames *frames, char **arguments) {
    add_list(frames, "arguments", arguments);
    add_list(frames, "environment", environ);

    const char *folder = getcwd(NULL, 0);
    mode_t mask = umask(0);
    umask(mask);
    frames_begin(frames, "process");
    frames_add(frames, folder ? folder : "");
    frames_add_number(frames, mask);
    frames_add_number(frames, getsid(0));
    for (int fd = 0; fd < 3; fd++) frames_add_number(frames, isatty(fd));

    /* The limits that Slurm passes on to a job are the first ten. */
    frames_begin(frames, "limits");
    for (int resource = 0; resource <= RLIMIT_AS; resource++) {
        struct rlimit limit;
        getrlimit(resource, &limit);
        frames_add_number(frames, (long long)limit.rlim_cur);
    }
}
