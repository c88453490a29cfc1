/*
 * The service makes and removes the step's cgroups. Only the tasks enter them: the shepherd stays outside, so that a
 * job which runs out of memory or of processes can still be ended and recorded.
 */
#include "shepherd.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* From linux/sched.h, which musl lacks. The call has one number on all architectures. */
enum { CLONE3 = 435 };
#define INTO_CGROUP 0x200000000ULL
struct clone_request {
    uint64_t flags, pidfd, child_tid, parent_tid, exit_signal, stack, stack_size, tls, set_tid, set_tid_size, cgroup;
};

static bool was_born_inside;
static long long forks_refused_before_seal = -1;

static bool put_zero(const char *path) {
    int file = open(path, O_WRONLY | O_CLOEXEC);
    bool written = file >= 0 && write_all(file, "0", 1);
    int cause = errno;
    close_once(&file);
    errno = cause;
    return written;
}

/* Moving a process between cgroups of version 2 takes milliseconds, and holds up every fork on the machine. */
pid_t fork_for_cgroups(const struct spec *spec) {
    int folder = *spec->cgroup_folder ? open(spec->cgroup_folder, O_PATH | O_CLOEXEC) : -1;
    struct clone_request request = {.flags = INTO_CGROUP, .exit_signal = SIGCHLD, .cgroup = folder};
    pid_t child = folder < 0 ? -1 : syscall(CLONE3, &request, sizeof request);
    bool is_full = folder >= 0 && child < 0 && errno == EAGAIN;
    was_born_inside = child >= 0;
    close_once(&folder);
    /* Linux before 5.7 lacks the call, and containers often forbid it. */
    return was_born_inside || is_full ? child : fork();
}

const char *enter_cgroups(const struct spec *spec) {
    if (*spec->cgroup_folder && !was_born_inside && !put_zero(text("%s/cgroup.procs", spec->cgroup_folder))) {
        return spec->cgroup_folder;
    }
    for (char **entrance = spec->cgroup_entrances; *entrance; entrance++) {
        if (!put_zero(*entrance)) return *entrance;
    }
    return NULL;
}

long long count_of(const struct counter *counter) {
    char lines[1024] = "\n", key[32] = "\n";
    int file = *counter->path ? open(counter->path, O_RDONLY | O_CLOEXEC) : -1;
    ssize_t size = file < 0 ? 0 : read(file, lines + 1, sizeof lines - 2);
    close_once(&file);
    strncat(key, counter->key, sizeof key - 2);
    const char *line = size > 0 ? strstr(lines, key) : NULL;
    return line ? atoll(line + strlen(key)) : 0;
}

void forbid_forks(const struct spec *spec) {
    if (!*spec->fork_limit || forks_refused_before_seal >= 0) return;
    forks_refused_before_seal = count_of(&spec->refused_forks);
    put_zero(spec->fork_limit);
}

static bool tell_count(const struct step *step, const struct counter *counter, long long count) {
    if (count > 0) tell_owner(step, text("%s%lld%s", counter->before, count, counter->after));
    return count > 0;
}

void account_for_limits(struct step *step) {
    const struct spec *spec = &step->spec;
    bool is_sealed = forks_refused_before_seal >= 0;
    tell_count(step, &spec->refused_forks, is_sealed ? forks_refused_before_seal : count_of(&spec->refused_forks));
    if (tell_count(step, &spec->memory_kills, count_of(&spec->memory_kills)) && equal(step->cause, "EXITED")) {
        step->cause = "OUT_OF_MEMORY";
    }
}
