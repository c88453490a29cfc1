/*
 * The shepherd is a subreaper, so whatever a task starts stays its descendant, even after setsid or a double
 * fork. A process group or a session would not hold those.
 */
#include "shepherd.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* One that may not be signalled could fork for ever. */
enum { MOST_ROUNDS_OF_STOPPING = 20 };

struct process {
    pid_t pid, parent;
};

/* Lets the service find them if the shepherd is killed. Linux does not enforce this limit. */
void mark_family(long long mark) {
    struct rlimit limit;
    getrlimit(RLIMIT_LOCKS, &limit);
    limit.rlim_cur = mark;
    setrlimit(RLIMIT_LOCKS, &limit);
}

static pid_t parent_of(pid_t pid) {
    char path[32], line[512];
    snprintf(path, sizeof path, "/proc/%d/stat", pid);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return 0;
    ssize_t size = read(file, line, sizeof line - 1);
    close(file);
    line[size > 0 ? size : 0] = '\0';
    const char *after_name = strrchr(line, ')'); /* the name may hold anything, ")" too */
    pid_t parent;
    return after_name && sscanf(after_name, ") %*c %d", &parent) == 1 ? parent : 0;
}

static size_t list_processes(struct process **processes) {
    size_t count = 0, capacity = 0;
    DIR *folder = opendir("/proc");
    if (!folder) return 0;
    for (struct dirent *entry; (entry = readdir(folder));) {
        pid_t pid = atoi(entry->d_name);
        if (pid <= 0) continue;
        if (count == capacity) *processes = resize(*processes, (capacity = 2 * capacity + 256) * sizeof **processes);
        (*processes)[count++] = (struct process){pid, parent_of(pid)};
    }
    closedir(folder);
    return count;
}

/* Returns how many there were. */
static size_t signal_each(int number) {
    struct process *processes = NULL;
    size_t count = list_processes(&processes), found = 0;
    /* Breadth first: descendants are moved to the front, so parents are signalled before their children. */
    for (size_t visited = 0; visited <= found; visited++) {
        pid_t parent = visited == 0 ? getpid() : processes[visited - 1].pid;
        for (size_t i = found; i < count; i++) {
            if (processes[i].parent != parent) continue;
            struct process child = processes[i];
            processes[i] = processes[found];
            processes[found++] = child;
            kill(child.pid, number);
        }
    }
    free(processes);
    return found;
}

void signal_family(int number) {
    signal_each(number);
}

/*
 * All are stopped first, or those that fork without end would fill each place that a kill had freed. Neither a stopped
 * process nor the shepherd reaps meanwhile, so the family can only grow, and is all stopped once it does not.
 */
void kill_family(void) {
    size_t before = 0, count;
    for (int round = 0; round < MOST_ROUNDS_OF_STOPPING && (count = signal_each(SIGSTOP)) > before; round++) {
        before = count;
    }
    signal_each(SIGKILL);
}
