#include "real.h"

#include "../common/base.h"
#include "../common/frame.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { NOT_FOUND = 127 };

/* Every release's commands are links to a program called berth. */
static bool is_real(const char *path) {
    const char *program = realpath(path, NULL);
    return program && access(program, X_OK) == 0 && !equal(name_of(program), "berth");
}

static const char *find_real(const char *command) {
    char *folders = text("%s", getenv("PATH") ? getenv("PATH") : "/usr/local/bin:/usr/bin:/bin");
    for (const char *folder; (folder = strsep(&folders, ":"));) {
        const char *path = text("%s/%s", *folder ? folder : ".", command);
        if (is_real(path)) return path;
    }
    return NULL;
}

char **command_line(const char *command, char **arguments) {
    size_t count = 0;
    while (arguments[count]) count++;
    char **words = resize(NULL, (count + 2) * sizeof *words);
    words[0] = (char *)command;
    memcpy(words + 1, arguments, (count + 1) * sizeof *words);
    return words;
}

/* Returns if PATH has none. */
static void try_real(const char *command, char **arguments) {
    failure_status = NOT_FOUND;
    const char *path = find_real(command);
    if (!path) return;
    execv(path, command_line(command, arguments));
    die("cannot run %s: %s", path, strerror(errno));
}

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

/* Slurm's packages alone are not enough, since they come with other software: its commands must have a configuration.
 */
static bool has_real_slurm(void) {
    const char *sbatch = find_real("sbatch");
    if (!sbatch) return false;
    if (is_set("SLURM_CONF")) return access(getenv("SLURM_CONF"), F_OK) == 0;
    const char *prefix = folder_of(folder_of(realpath(sbatch, NULL)));
    const char *folders[] = {"/etc/slurm", "/etc/slurm-llnl", "/run/slurm/conf", text("%s/etc", prefix)};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        if (access(text("%s/slurm.conf", folders[i]), F_OK) == 0) return true;
    }
    return is_set("SLURM_CONF_SERVER");
}

void choose_default_target(void) {
    if (!is_set("BERTH_ON") && has_real_slurm()) setenv("BERTH_ON", "slurm", 1);
}

bool is_over_ssh(const char *target) {
    return target && strncmp(target, "ssh://", 6) == 0;
}

void exec_real_tool(const char *command, char **arguments) {
    try_real(command, arguments);
    die("this is berth's %s, which is for simulated nodes, and no real one is on PATH", command);
}

static _Noreturn void exec_real(const char *command, char **arguments) {
    try_real(command, arguments);
    die("the target is \"slurm\", but no real %s is on PATH; add Slurm's folder to PATH, or use --on local", command);
}

void defer_to_real_slurm(const char *command, char **arguments) {
    const char *target = getenv("BERTH_ON");
    if (target && equal(target, "slurm")) exec_real(command, arguments);
}

static char **expect(const char *kind, size_t least_fields) {
    struct frame frame;
    if (!frame_read(0, &frame) || !frame_is(&frame, kind, least_fields)) die("expected a frame \"%s\"", kind);
    return frame.fields;
}

/* sbatch passes its limits on to the job, and a JVM has raised some. */
static void restore_limits(char **limits) {
    for (int resource = 0; limits[resource]; resource++) {
        struct rlimit limit;
        getrlimit(resource, &limit);
        limit.rlim_cur = (rlim_t)atoll(limits[resource]);
        setrlimit(resource, &limit);
    }
}

void exec_described_command(void) {
    /* Ctrl-C is for berth, which asks what to do. It must not cut a submit or a cancel short. */
    setsid();
    reset_signals();
    char **command = expect("arguments", 1);
    environ = expect("environment", 0);
    const char *folder = expect("folder", 1)[0];
    if (chdir(folder) < 0) die("cannot enter %s: %s", folder, strerror(errno));
    restore_limits(expect("limits", 0));
    exec_real(command[0], command + 1);
}
