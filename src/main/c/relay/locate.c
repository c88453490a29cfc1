/* Finds a target's socket without a JVM. berth.service.Target follows the same rule: change both or neither. */
#include "relay.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { MACHINE_KEY_SIZE = 12 };

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static const char *state_root(void) {
    const char *folder;
    if ((folder = variable("BERTH_HOME"))) {
        if (*folder != '/') die("BERTH_HOME must be an absolute path, not %s", folder);
        return folder;
    }
    if ((folder = variable("XDG_STATE_HOME")) && *folder == '/') return text("%s/berth", folder);
    if ((folder = variable("HOME")) && *folder == '/') return text("%s/.local/state/berth", folder);
    die("set HOME or BERTH_HOME, so that berth knows where to keep its queue");
}

static const char *machine_key(const char *jobs_socket_or_null) {
    static char id[MACHINE_KEY_SIZE + 1];
    int file = open("/etc/machine-id", O_RDONLY | O_CLOEXEC);
    bool has_id = file >= 0 && read(file, id, MACHINE_KEY_SIZE) == MACHINE_KEY_SIZE;
    if (file >= 0) close(file);
    if (has_id) return id;
    /* On a simulated node, the host name is the node's. */
    if (jobs_socket_or_null) return name_of(folder_of(folder_of(jobs_socket_or_null)));
    static struct utsname system;
    uname(&system);
    return system.nodename;
}

static bool is_site_file(const char *target) {
    const char *dot = strrchr(target, '.');
    return strchr(target, '/') || (dot && equal(dot, ".toml"));
}

/* FNV-1a. */
static unsigned long long hash(const char *string) {
    uint64_t value = 0xcbf29ce484222325;
    while (*string) value = (value ^ (unsigned char)*string++) * 0x100000001b3;
    return value;
}

static const char *shared_path(const char *path) {
    const char *root = variable("BERTH_SHARED_ROOT");
    if (root && *root != '/') die("BERTH_SHARED_ROOT must be an absolute path, not %s", root);
    return text("%s%s", root ? root : "", path);
}

struct service shared_service(void) {
    const char *socket = shared_path("/run/berth/socket"), *inherited = variable("BERTH_SOCKET");
    return (struct service){"local", socket, .runs_this_job = inherited && equal(inherited, socket), .is_shared = true};
}

struct service locate_service(void) {
    const char *named = variable("BERTH_ON") ? variable("BERTH_ON") : "local";
    /* A name is its own key, so a bundled site's queue stays when the release moves. The service refuses other names.
     */
    const char *target = named, *key = named;
    if (is_site_file(named)) {
        if (!(target = realpath(named, NULL))) die("cannot read the site file %s: %s", named, strerror(errno));
        key = text("site-%016llx", hash(target));
    }
    /* A job's socket holds only while BERTH_ON still names the job's target. */
    const char *inherited = variable("BERTH_SOCKET");
    if (inherited && equal(name_of(folder_of(inherited)), key))
        return (struct service){target, inherited, .runs_this_job = true};
    struct service shared = shared_service();
    if (equal(target, "local") && access(shared_path("/var/lib/berth/shared"), F_OK) == 0) return shared;
    const char *machine = machine_key(shared.runs_this_job ? NULL : inherited);
    return (struct service){target, .socket = text("%s/%s/%s/socket", state_root(), machine, key)};
}
