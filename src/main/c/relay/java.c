#include "relay.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

const char *release_folder(void) {
    static char *folder;
    if (!folder) {
        char program[PATH_MAX] = {0};
        if (readlink("/proc/self/exe", program, sizeof program - 1) < 0) die("cannot read /proc: %s", strerror(errno));
        folder = folder_of(folder_of(program));
    }
    return folder;
}

static const char *more_libraries = "";

void use_libraries(const char *folder) {
    more_libraries = text(":%s/lib/%s/*", release_folder(), folder);
}

void exec_java(const char *main_class, char **arguments, char **environment) {
    const char *release = release_folder();
    char *command[16] = {text("%s/runtime/bin/java", release),
                         text("@%s/lib/jvm.options", release),
                         text("-XX:AOTCache=%s/lib/berth.aot", release),
                         text("-Dberth.release=%s", release),
                         "-cp",
                         text("%s/lib/berth.jar%s", release, more_libraries),
                         (char *)main_class};
    size_t count = 0;
    while (command[count]) count++;
    while (*arguments) command[count++] = *arguments++;
    /* A JVM cannot start in a folder that has been deleted, and is told the caller's anyway. */
    if (chdir("/") < 0) die("cannot enter /: %s", strerror(errno));
    execve(command[0], command, environment);
    die("cannot run %s: %s", command[0], strerror(errno));
}
