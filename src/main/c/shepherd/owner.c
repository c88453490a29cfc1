/*
 * Under a shared service the shepherd is root and stays so, which keeps the job's owner from stopping or killing it.
 * So it touches nothing of the owner's itself: a child that has become the owner for good does that, and is never
 * waited for long, since the owner can stop it.
 */
#include "shepherd.h"

#include <fcntl.h>
#include <grp.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

enum { LINE_FD = 3, OPENING_SECONDS = 60, WRITING_SECONDS = 1 };

struct owner *read_owner(const struct frame *ids, const struct frame *hard_limits) {
    enum { SOCKET, UID, GID, FIRST_GROUP };
    if (ids->count < FIRST_GROUP) return NULL;
    struct owner *owner = resize(NULL, sizeof *owner);
    *owner = (struct owner){.uid = atoll(ids->fields[UID]),
                            .gid = atoll(ids->fields[GID]),
                            .group_count = ids->count - FIRST_GROUP,
                            .groups = resize(NULL, ids->count * sizeof(gid_t)),
                            .hard_limits = hard_limits->fields};
    for (size_t i = 0; i < owner->group_count; i++) owner->groups[i] = atoll(ids->fields[FIRST_GROUP + i]);
    if (*ids->fields[SOCKET] && chown(ids->fields[SOCKET], owner->uid, -1) < 0)
        die("cannot give %s to its owner", ids->fields[SOCKET]);
    return owner;
}

/* Root in a container may be unable to raise one, and then the lower stands. */
static void set_hard_limits(char **limits) {
    struct rlimit limit;
    for (int resource = 0; limits[resource] && getrlimit(resource, &limit) == 0; resource++) {
        limit.rlim_max = (rlim_t)atoll(limits[resource]);
        if (limit.rlim_cur > limit.rlim_max) limit.rlim_cur = limit.rlim_max;
        setrlimit(resource, &limit);
    }
}

/* A service may be given a high priority and a shield against the OOM killer. Neither is for jobs. */
static void give_up_favours(void) {
    if (getpriority(PRIO_PROCESS, 0) < 0) setpriority(PRIO_PROCESS, 0, 0);
    char sign = 0;
    int shield = open("/proc/self/oom_score_adj", O_RDWR | O_CLOEXEC);
    if (read(shield, &sign, 1) == 1 && sign == '-') write_all(shield, "0", 1);
    close_once(&shield);
}

bool become_owner(const struct owner *owner) {
    if (!owner) return true;
    give_up_favours();
    set_hard_limits(owner->hard_limits);
    /* Until it runs a program it has the shepherd's descriptors, so its new owner must not be able to trace it. */
    return setgroups(owner->group_count, owner->groups) == 0 && setresgid(owner->gid, owner->gid, owner->gid) == 0 &&
           setresuid(owner->uid, owner->uid, owner->uid) == 0 && prctl(PR_SET_DUMPABLE, 0) == 0;
}

/* Returns 0 in the child, which has `stream` as descriptor 2, LINE_FD, and nothing else of the shepherd's. */
static int fork_as_owner(const struct owner *owner, int stream, time_t patience_seconds) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0) return -1;
    pid_t child = fork();
    if (child == 0) {
        int nothing = open("/dev/null", O_RDWR);
        dup2(nothing, 0);
        dup2(nothing, 1);
        dup2(stream < 0 ? nothing : stream, 2);
        dup2(ends[1], LINE_FD);
        close_from(LINE_FD + 1);
        if (!become_owner(owner)) _exit(1);
        return 0;
    }
    close(ends[1]);
    struct timeval patience = {.tv_sec = patience_seconds};
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    if (child < 0) close_once(&ends[0]);
    return ends[0];
}

char *open_streams_as_owner(const struct spec *spec, int streams[3]) {
    int line = fork_as_owner(spec->owner, -1, OPENING_SECONDS);
    if (line == 0) {
        char *failure = open_streams(spec, streams);
        frame_send(LINE_FD, "opened", failure);
        _exit(failure || !peer_send_streams(LINE_FD, streams));
    }
    struct frame answer = {0};
    bool opened = frame_read(line, &answer) && answer.count == 0 && peer_receive_streams(line, streams);
    close_once(&line);
    if (opened) return NULL;
    return answer.count > 0 ? answer.fields[0] : text("cannot open %s as the job's owner", spec->stream_paths[1]);
}

void write_as_owner(const struct owner *owner, int stream, const char *bytes, size_t size) {
    int line = fork_as_owner(owner, stream, WRITING_SECONDS);
    if (line == 0) _exit(!has_room(2) || !write_all(2, bytes, size));
    recv(line, &(char){0}, 1, 0); /* until it has gone */
    close_once(&line);
}

void exec_as_owner(void) {
    struct frame ids, hard_limits, command;
    if (!frame_read(0, &ids) || !frame_read(0, &hard_limits) || !frame_read(0, &command) || command.count == 0) {
        die("expected an owner and a command");
    }
    setsid(); /* or it could type into the terminal of a service in the foreground */
    close_from(3);
    if (chdir("/") < 0 || !become_owner(read_owner(&ids, &hard_limits))) die("cannot become the job's owner");
    execv(command.fields[0], command.fields);
    die("cannot run %s", command.fields[0]);
}
