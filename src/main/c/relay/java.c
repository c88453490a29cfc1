#include "relay.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PAUSE_MS = 200, QUIET_MS = 10000 };

static char *release_in_use;

const char *release_folder(void) {
    if (!release_in_use) {
        char program[PATH_MAX] = {0};
        if (readlink("/proc/self/exe", program, sizeof program - 1) < 0) die("cannot read /proc: %s", strerror(errno));
        release_in_use = folder_of(folder_of(program));
    }
    return release_in_use;
}

static const char *more_libraries = "";

void use_libraries(const char *folder) {
    more_libraries = text(":%s/lib/%s/*", release_folder(), folder);
}

static bool is_in_place(const char *release) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/libexec/berth-shepherd", release);
    return access(path, F_OK) == 0;
}

void await_release(const char *link) {
    for (long long waited = 0; !is_in_place(release_folder()); waited += PAUSE_MS) {
        char *successor = is_in_place(link) ? realpath(link, NULL) : NULL;
        if (successor) {
            release_in_use = successor;
            return;
        }
        if (waited == QUIET_MS) {
            fprintf(stderr, "%s: berth is no longer in %s; waiting until any command is run from its new place\n",
                    program_invocation_short_name, release_in_use);
        }
        poll(NULL, 0, PAUSE_MS);
    }
}

void exec_java(const char *kind, const char *main_class, char **arguments, char **environment) {
    const char *release = release_folder();
    char *command[16] = {text("%s/runtime/bin/java", release),      text("@%s/lib/jvm.options", release),
                         text("@%s/lib/%s.options", release, kind), text("-XX:AOTCache=%s/lib/%s.aot", release, kind),
                         text("-Dberth.release=%s", release),       "-cp",
                         text("berth.jar%s", more_libraries),       (char *)main_class};
    size_t count = 0;
    while (command[count]) count++;
    while (*arguments) command[count++] = *arguments++;
    /*
     * The JVM is told the caller's folder anyway. For each cached class it looks for the jar by the path that the build
     * used, which takes a fifth of its start unless that path still leads there. Only a relative one survives a move.
     */
    if (chdir(text("%s/lib", release)) < 0) die("cannot enter %s/lib: %s", release, strerror(errno));
    execve(command[0], command, environment);
    die("cannot run %s: %s", command[0], strerror(errno));
}
