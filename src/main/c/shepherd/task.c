#include "shepherd.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_CPUS = 1 << 16, MOST_DOMAINS = 1 << 10, ALL_STARTS_MS = 5000 };
/* From linux/mempolicy.h, which musl lacks. */
enum { MPOL_PREFERRED = 1, MPOL_BIND = 2 };

static char *failed(const char *what, const char *path) {
    return text("%s %s: %s", what, path, strerror(errno));
}

char *write_script(const struct spec *spec) {
    if (!spec->script) return NULL;
    mkdir(folder_of(spec->script_path), 0700);
    int file = open(spec->script_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0700);
    /* The folder stays root's, so that root never has to clear away what a user has put there. */
    bool is_given = !spec->owner || (chmod(folder_of(spec->script_path), 0711) == 0 &&
                                     fchown(file, spec->owner->uid, spec->owner->gid) == 0);
    bool written = file >= 0 && is_given && write_all(file, spec->script, spec->script_size) && close(file) == 0;
    return written ? NULL : failed("cannot write", spec->script_path);
}

char *open_streams(const struct spec *spec, int streams[3]) {
    umask(spec->umask);
    for (int i = 0; i < 3; i++) {
        const char *path = spec->stream_paths[i];
        /* Not blocking, or a FIFO with no reader would leave the shepherd deaf. */
        int access = i == 0 ? O_RDONLY : O_WRONLY | O_CREAT | (spec->appends ? 0 : O_TRUNC);
        streams[i] = open(path, access | O_NONBLOCK | O_NOCTTY | O_CLOEXEC, 0666);
        if (streams[i] < 0) return failed("cannot open", path);
        /* Appending keeps the lines of several writers from overwriting each other. */
        fcntl(streams[i], F_SETFL, i == 0 ? 0 : O_APPEND);
    }
    return NULL;
}

static void apply_limits(char **limits) {
    for (int resource = 0; limits[resource]; resource++) {
        struct rlimit limit;
        getrlimit(resource, &limit);
        rlim_t wanted = (rlim_t)atoll(limits[resource]);
        limit.rlim_cur = wanted < limit.rlim_max ? wanted : limit.rlim_max;
        setrlimit(resource, &limit);
    }
}

static bool bind_to(char **cpus) {
    if (!*cpus) return true;
    cpu_set_t *set = CPU_ALLOC(MOST_CPUS);
    size_t size = CPU_ALLOC_SIZE(MOST_CPUS);
    CPU_ZERO_S(size, set);
    for (; *cpus; cpus++) CPU_SET_S((size_t)atoi(*cpus), size, set);
    return sched_setaffinity(0, size, set) == 0;
}

static bool bind_memory(const struct task_spec *task) {
    if (!*task->domains) return true;
    cpu_set_t *set = CPU_ALLOC(MOST_DOMAINS); /* a mask of domains is laid out as one of CPUs is */
    size_t size = CPU_ALLOC_SIZE(MOST_DOMAINS);
    CPU_ZERO_S(size, set);
    for (char **domain = task->domains; *domain; domain++) CPU_SET_S((size_t)atoi(*domain), size, set);
    int mode = task->domains_are_strict ? MPOL_BIND : MPOL_PREFERRED;
    return syscall(SYS_set_mempolicy, mode, set, (unsigned long)MOST_DOMAINS + 1) == 0;
}

/* In one write, so that tasks which share a file do not garble each other's lines. */
static void print_report(char **pieces) {
    if (!*pieces) return;
    char *whole = *pieces;
    while (*++pieces) whole = text("%s%d%s", whole, getpid(), *pieces);
    write_all(2, whole, strlen(whole));
}

/* As on Slurm, the exit status of a program that could not be run is the errno. */
static _Noreturn void give_up(int report, const char *what, const char *subject) {
    int status = errno;
    char *failure = failed(what, subject);
    dprintf(2, "slurmstepd: error: %s\n", failure);
    write_all(report, failure, strlen(failure));
    _exit(status);
}

static _Noreturn void become_task(const struct spec *spec, const struct task_spec *task, const int streams[3],
                                  int report) {
    setsid();
    unblock_signals();
    umask(spec->umask);
    const char *closed = enter_cgroups(spec);
    if (closed) give_up(report, "cannot enter the cgroup", closed);
    if (!become_owner(spec->owner)) give_up(report, "cannot become", "the job's owner");
    for (int i = 0; i < 3; i++) dup2(streams[i], i);
    if (task->has_terminal && ioctl(0, TIOCSCTTY, 0) < 0) give_up(report, "cannot take", "the terminal");
    const char *unnamed = *spec->hosts_file ? enter_node(task->node->name, spec->hosts_file) : NULL;
    if (unnamed) dprintf(2, "slurmstepd: warning: the host name is not %s: %s\n", task->node->name, unnamed);
    if (chdir(spec->folder) < 0) give_up(report, "cannot enter", spec->folder);
    if (!bind_to(task->cpus)) give_up(report, "cannot bind to CPU", task->cpus[0]);
    if (!bind_memory(task) && task->domains_are_needed) give_up(report, "cannot bind to NUMA node", task->domains[0]);
    print_report(task->report);
    environ = spec->environment;
    for (char **variable = task->node->variables; *variable; variable++) putenv(*variable);
    for (char **variable = task->variables; *variable; variable++) putenv(*variable);
    setenv(spec->pid_variable, text("%d", getpid()), 1);
    pmi_hand_over();
    pmix_hand_over();
    apply_limits(spec->limits);
    execvp(task->arguments[0], task->arguments);
    /* Slurm also finds a program in the step's folder, and scripts rely on that. */
    if (errno == ENOENT && !strchr(task->arguments[0], '/')) execvp(text("./%s", task->arguments[0]), task->arguments);
    if (!spec->script) give_up(report, "execve():", task->arguments[0]);
    give_up(report, "execve(): bad interpreter", strndup(spec->script, strcspn(spec->script, "\n")));
}

/* An owner can stop a task before it runs its program, and must not hold up the time limit that way. */
static bool speaks_in_time(int report) {
    static moment patience = ALL_STARTS_MS * 1000;
    moment began = now();
    bool speaks = poll(&(struct pollfd){.fd = report, .events = POLLIN}, 1, patience > 0 ? patience / 1000 : 0) == 1;
    patience -= now() - began;
    return speaks;
}

char *start_task(const struct spec *spec, size_t number, const int streams[3], pid_t *pid) {
    int report[2];
    pid_t child;
    if (pipe2(report, O_CLOEXEC) < 0 || (child = fork_for_cgroups(spec)) < 0) return failed("cannot", "fork");
    if (child == 0) become_task(spec, &spec->tasks[number], streams, report[1]);
    *pid = child;
    close(report[1]);
    char words[4096];
    ssize_t size = !spec->owner || speaks_in_time(report[0]) ? read(report[0], words, sizeof words) : 0;
    close(report[0]);
    return size > 0 ? strndup(words, size) : NULL;
}
