/*
 * `berth pin` becomes the rank's program, and must hand it the launcher's descriptors, signal handling, limits and
 * process id, all of which a JVM would alter. So a child runs the JVM, which only writes orders, and this process
 * waits, follows them, and execs.
 */
#include "relay.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ORDERS_FD = 3, MOST_BITS = 8192, WORD_BITS = 8 * sizeof(unsigned long) };
enum { FAILED = 125, CANNOT_RUN = 126, NOT_FOUND = 127 };

struct bits {
    unsigned long words[MOST_BITS / WORD_BITS];
};

static char **expect(int orders, const char *kind, size_t least_fields) {
    struct frame frame;
    if (!frame_read(orders, &frame) || !frame_is(&frame, kind, least_fields)) die("the plan lacks its %s", kind);
    return frame.fields;
}

static struct bits bits_of(char **numbers) {
    struct bits bits = {0};
    for (; *numbers; numbers++) {
        unsigned long bit = strtoul(*numbers, NULL, 10);
        if (bit < MOST_BITS) bits.words[bit / WORD_BITS] |= 1UL << bit % WORD_BITS;
    }
    return bits;
}

/* A rank that cannot be bound is slower, but right, so it runs all the same. */
static void warn_unbound(const char *what) {
    fprintf(stderr, "berth: warning: the system does not let berth bind %s: %s\n", what, strerror(errno));
}

static void bind_cpus(char **cpus) {
    struct bits bits = bits_of(cpus);
    if (*cpus && syscall(SYS_sched_setaffinity, 0, sizeof bits, &bits) < 0) warn_unbound("cores");
}

static void bind_memory(char **domains, int mode, bool report_refusal) {
    struct bits bits = bits_of(domains);
    if (*domains && syscall(SYS_set_mempolicy, mode, &bits, MOST_BITS) < 0 && report_refusal) warn_unbound("memory");
}

static _Noreturn void exec_program(char **command) {
    execvp(command[0], command);
    if (errno == ENOEXEC) {
        /* A script with no #! line, which shells and glibc run, and musl does not. */
        size_t count = 0;
        while (command[count]) count++;
        char **words = resize(NULL, (count + 4) * sizeof *words);
        memcpy(words, (char *[]){"sh", "-c", "exec \"$0\" \"$@\""}, 3 * sizeof *words);
        memcpy(words + 3, command, (count + 1) * sizeof *words);
        execv("/bin/sh", words);
    }
    failure_status = errno == ENOENT ? NOT_FOUND : CANNOT_RUN;
    die("cannot run %s: %s", command[0], strerror(errno));
}

static _Noreturn void follow(int orders) {
    char **command = expect(orders, "arguments", 1);
    for (char **variable = expect(orders, "environment", 0); *variable; variable++) putenv(*variable);
    bind_cpus(expect(orders, "cpus", 0));
    char **domains = expect(orders, "domains", 0);
    char **policy = expect(orders, "policy", 2);
    bind_memory(domains, atoi(policy[0]), atoi(policy[1]));
    exec_program(command);
}

static void become_planner(pid_t parent, int orders) {
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) < 0 || getppid() != parent) _exit(FAILED);
    if (dup2(orders, ORDERS_FD) < 0 || fcntl(ORDERS_FD, F_SETFD, 0) < 0) die("cannot plan: %s", strerror(errno));
    close_from(ORDERS_FD + 1);
    setenv("BERTH_PIN_ORDERS", text("/proc/self/fd/%d", ORDERS_FD), 1);
}

void fork_pin_planner(void) {
    failure_status = FAILED;
    int orders = memfd_create("orders", MFD_CLOEXEC);
    /* With SIGCHLD ignored, the child's status would be lost. */
    struct sigaction callers;
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &callers);
    pid_t self = getpid();
    pid_t planner = orders < 0 ? -1 : fork();
    if (planner < 0) die("cannot plan: %s", strerror(errno));
    if (planner == 0) {
        become_planner(self, orders);
        return;
    }

    int status;
    while (waitpid(planner, &status, 0) < 0) {
        if (errno != EINTR) die("cannot plan: %s", strerror(errno));
    }
    /* Ignoring a signal discards it, where the caller's mask has kept it pending. */
    signal(SIGCHLD, SIG_IGN);
    sigaction(SIGCHLD, &callers, NULL);
    if (WIFSIGNALED(status)) die("the planner was ended by a signal: %s", strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status) != 0) exit(FAILED);
    /* There are no orders after --show or --help. */
    if (lseek(orders, 0, SEEK_END) == 0) exit(0);
    lseek(orders, 0, SEEK_SET);
    follow(orders);
}
