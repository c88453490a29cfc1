/*
 * A task on a simulated node has that node's host name, and a hosts file in which every node is this machine.
 *
 * Without privileges that takes a user namespace. The step's tasks share one, because MPI libraries open each
 * other's /proc/PID/fd, which sibling namespaces forbid. The shepherd stays outside, since it may start the service.
 */
#include "shepherd.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CAPABILITY_VERSION = 0x20080522, CAP_SYS_ADMIN = 21 };

static int user_namespace = -1;

static char *failed(const char *what) {
    return text("cannot %s: %s", what, strerror(errno));
}

static bool is_privileged(void) {
    uint32_t header[2] = {CAPABILITY_VERSION, 0}, sets[6];
    return syscall(SYS_capget, header, sets) == 0 && sets[0] & 1 << CAP_SYS_ADMIN;
}

static bool set(pid_t process, const char *file_name, const char *content) {
    int file = open(text("/proc/%d/%s", process, file_name), O_WRONLY | O_CLOEXEC);
    bool written = file >= 0 && write_all(file, content, strlen(content));
    close_once(&file);
    return written;
}

/* Root in a container may map every id, and so keep its right to others' files. Anyone else may map their own. */
static bool map_ids(pid_t process) {
    const char *all = "0 0 4294967295";
    return (set(process, "uid_map", all) || set(process, "uid_map", text("%u %u 1", geteuid(), geteuid()))) &&
           (set(process, "gid_map", all) ||
            (set(process, "setgroups", "deny") && set(process, "gid_map", text("%u %u 1", getegid(), getegid()))));
}

char *prepare_nodes(void) {
    if (is_privileged()) return NULL;
    pid_t founder = syscall(SYS_clone, CLONE_NEWUSER | SIGCHLD, 0, 0, 0, 0);
    if (founder < 0) return failed("make a user namespace");
    while (founder == 0) pause();
    if (map_ids(founder)) user_namespace = open(text("/proc/%d/ns/user", founder), O_RDONLY | O_CLOEXEC);
    char *failure = user_namespace < 0 ? failed("set up a user namespace") : NULL;
    kill(founder, SIGKILL);
    waitpid(founder, NULL, 0);
    return failure;
}

/* Call before exec, which drops the rights that a user namespace gives. */
char *enter_node(const char *name, const char *hosts_file) {
    if (user_namespace >= 0 && setns(user_namespace, CLONE_NEWUSER) < 0) return failed("enter a user namespace");
    if (unshare(CLONE_NEWUTS | CLONE_NEWNS) < 0) return failed("make namespaces");
    if (sethostname(name, strlen(name)) < 0) return failed("set the host name");
    /* Otherwise the next mount would reach the whole machine. */
    if (mount(NULL, "/", NULL, MS_REC | MS_SLAVE, NULL) < 0) return failed("keep mounts private");
    if (mount(hosts_file, "/etc/hosts", NULL, MS_BIND, NULL) < 0) return failed("cover /etc/hosts");
    return NULL;
}
