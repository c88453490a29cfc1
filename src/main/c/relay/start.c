/* Starts the service, with nothing of the caller's but the variables that say where berth's own files are. */
#include "relay.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_ASKINGS = 4 };

static void make_folders(const char *path) {
    if (mkdir(path, 0700) == 0 || errno == EEXIST) return;
    if (errno == ENOENT) make_folders(folder_of(path));
    if (mkdir(path, 0700) < 0 && errno != EEXIST) {
        die("cannot create %s: %s. Set BERTH_HOME to a folder that you can write to.", path, strerror(errno));
    }
}

/* Only saves starting many JVMs at once. The service's own lock is what keeps it single. */
static int wait_for_turn(const struct service *service) {
    char *root = folder_of(folder_of(folder_of(service->socket)));
    make_folders(root);
    int lock = open(text("%s/start.lock", root), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (lock >= 0) flock(lock, LOCK_EX);
    return lock;
}

/* The last is a shepherd's mark, which would make the service one of a job's processes. */
static void reset_limits(void) {
    for (int resource = 0; resource <= RLIMIT_LOCKS; resource++) {
        struct rlimit limit;
        getrlimit(resource, &limit);
        rlim_t wanted = resource == RLIMIT_STACK ? 8 << 20 : resource == RLIMIT_CORE ? 0 : RLIM_INFINITY;
        limit.rlim_cur = wanted < limit.rlim_max ? wanted : limit.rlim_max;
        setrlimit(resource, &limit);
    }
    setpriority(PRIO_PROCESS, 0, 0);
}

static _Noreturn void become_service(const struct service *service, bool in_foreground) {
    dup2(open("/dev/null", O_RDONLY), 0);
    close_from(3);
    reset_signals();
    reset_limits();
    umask(077);

    char *environment[16] = {"LC_ALL=C.UTF-8", "MALLOC_ARENA_MAX=2", text("BERTH_ON=%s", service->target),
                             text("BERTH_SOCKET=%s", service->socket)};
    size_t count = 4;
    const char *personal[] = {"BERTH_SHARED_ROOT", "HOME", "BERTH_HOME", "XDG_CONFIG_HOME", NULL};
    const char *shared[] = {"BERTH_SHARED_ROOT", "BERTH_CGROUP", "NOTIFY_SOCKET", NULL};
    for (const char **name = service->is_shared ? shared : personal; *name; name++) {
        if (getenv(*name)) environment[count++] = text("%s=%s", *name, getenv(*name));
    }
    char *place = in_foreground ? "foreground" : "background";
    char *kind = service->is_shared ? "shared" : "personal";
    exec_java("service", "berth.service.ServiceMain", (char *[]){kind, place, NULL}, environment);
}

static _Noreturn void become_daemon(const struct service *service, int report) {
    setsid();
    if (fork() != 0) _exit(0);
    dup2(report, 1);
    dup2(report, 2);
    become_service(service, false);
}

/* The service closes the pipe once it listens, or says on it why it cannot. Returns whether it said anything. */
static bool start(const struct service *service) {
    int report[2];
    pid_t child;
    if (pipe2(report, O_CLOEXEC) < 0 || (child = fork()) < 0) die("cannot start the service: %s", strerror(errno));
    if (child == 0) become_daemon(service, report[1]);
    close(report[1]);
    waitpid(child, NULL, 0);
    bool complained = false;
    char words[4096];
    for (ssize_t size; (size = read(report[0], words, sizeof words)) > 0; complained = true) write_all(2, words, size);
    close(report[0]);
    return complained;
}

/* A service started from inside a job would have the job's cores, and end with it. The shepherd is outside. */
static bool ask_shepherd_to_start(const struct service *service) {
    const char *path = getenv("BERTH_SHEPHERD");
    int shepherd = service->runs_this_job && path ? peer_connect(path) : -1;
    if (shepherd < 0) return false;
    struct frame reply;
    frame_send(shepherd, "start-service", NULL);
    while (frame_read(shepherd, &reply)) frame_free(&reply);
    close(shepherd);
    return true;
}

static int try_to_connect(const struct service *service) {
    int connection = peer_connect(service->socket);
    if (connection < 0 && (errno == EPERM || errno == EACCES)) {
        die("%s belongs to another user. Set BERTH_HOME to a folder of your own.", service->socket);
    }
    return connection;
}

int start_on_request(const struct service *service, bool in_foreground) {
    if (in_foreground) become_service(service, true);
    bool complained = start(service);
    return complained && peer_connect(service->socket) < 0;
}

int connect_to_service(const struct service *service) {
    if (service->is_shared) return await_shared_service(service, service->runs_this_job);
    int connection = try_to_connect(service);
    if (connection >= 0) return connection;
    await_release(text("%s/release", folder_of(service->socket)));
    /* The service may be killed as it starts. Starting it from here is the last resort. */
    for (int tries = 0; tries < MOST_ASKINGS && ask_shepherd_to_start(service); tries++) {
        if ((connection = try_to_connect(service)) >= 0) return connection;
    }

    int turn = wait_for_turn(service);
    if ((connection = try_to_connect(service)) < 0) {
        bool complained = start(service);
        if ((connection = try_to_connect(service)) < 0 && complained) exit(failure_status);
    }
    close(turn);
    return connection;
}
