/*
 * The relay is `berth`, and by symbolic links each of Slurm's commands and each tool that a rehearsal stands in for.
 *
 * Slurm's commands are carried to the service, which parses and answers them, so no JVM starts on their path.
 * berth's own commands go to a JVM, together with an exact description of the caller: a JVM alters its
 * arguments, environment and limits before any Java code can read them.
 */
#include "real.h"
#include "relay.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Otherwise a socket could become descriptor 1, and be printed to. */
static void open_missing_streams(void) {
    for (int fd = 0; fd < 3; fd++) {
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0) die("cannot open /dev/null");
    }
}

static bool is_linked(const char *folder, const char *word) {
    return word && isalpha((unsigned char)word[0]) && !strchr(word, '/') &&
           access(text("%s/libexec/%s/%s", release_folder(), folder, word), F_OK) == 0;
}

static bool is_slurm_command(const char *word) {
    return word && word[0] == 's' && is_linked("commands", word);
}

static _Noreturn void exec_own_command(char **arguments) {
    failure_status = 125;
    choose_default_target();
    struct frames caller = {0};
    describe_caller(&caller, arguments);
    int file = memfd_create("caller", 0);
    if (file < 0 || !frames_send(&caller, file)) die("cannot describe the caller: %s", strerror(errno));
    /* A shell starts background commands with SIGINT ignored, and a JVM would then never see it. */
    signal(SIGINT, SIG_DFL);
    /* Login nodes limit address space, and malloc would reserve some for each thread. */
    char *environment[] = {"LC_ALL=C.UTF-8", "MALLOC_ARENA_MAX=2", NULL};
    exec_java("berth", "berth.cli.Main", (char *[]){text("/proc/self/fd/%d", file), NULL}, environment);
}

/* For a shepherd, whose variables are the service's, and for a JVM, which sends the caller's. The words "shared" and
 * "foreground" are the options of `berth service start`. */
static int start_service(char **words) {
    program_invocation_short_name = "berth";
    bool shared = false, in_foreground = false;
    for (; *words; words++) *(equal(*words, "shared") ? &shared : &in_foreground) = true;
    struct frame variables;
    if (!in_foreground && frame_read(0, &variables) && frame_is(&variables, "environment", 0))
        environ = variables.fields;
    struct service service = shared ? shared_service() : locate_service();
    return shared || in_foreground ? start_on_request(&service, in_foreground) : connect_to_service(&service) < 0;
}

static int run_slurm_command(const char *command, char **arguments) {
    choose_default_target();
    defer_to_real_slurm(command, arguments);
    if (is_over_ssh(getenv("BERTH_ON"))) exec_own_command(command_line(command, arguments));
    return relay_command(command, arguments);
}

/* A shell may keep a rehearsal's PATH after it has left the rehearsal, and must then reach the real tool. */
static int run_tool(const char *tool, char **name_and_arguments) {
    const char *target = getenv("BERTH_ON");
    bool is_ssh = equal(tool, "ssh");
    if (is_ssh) failure_status = 255;
    if (!target || !*target || equal(target, "local") || equal(target, "slurm") || is_over_ssh(target)) {
        exec_real_tool(tool, name_and_arguments + 1);
    }
    if (is_ssh) return relay_command(tool, name_and_arguments + 1);
    name_and_arguments[0] = (char *)tool;
    exec_own_command(name_and_arguments);
}

int main(int count, char **arguments) {
    if (count < 1) return 1;
    open_missing_streams();
    const char *name = name_of(*arguments++);
    if (equal(name, "start-service")) return start_service(arguments);
    if (is_slurm_command(name)) return run_slurm_command(name, arguments);
    if (is_linked("tools", name)) return run_tool(name, arguments - 1);
    if (arguments[0] && equal(arguments[0], "--exec-described")) exec_described_command();

    char **rest = arguments;
    const char *target = NULL;
    if (rest[0] && strncmp(rest[0], "--on=", 5) == 0) {
        target = *rest++ + 5;
    } else if (rest[0] && rest[1] && equal(rest[0], "--on")) {
        target = rest[1];
        rest += 2;
    }
    if (rest[0] && equal(rest[0], "pin")) fork_pin_planner();
    if (rest[0] && equal(rest[0], "portal")) use_libraries("portal");
    bool is_tool = is_linked("tools", rest[0]);
    if (!is_tool && !is_slurm_command(rest[0])) exec_own_command(arguments);
    if (target) setenv("BERTH_ON", target, 1);
    program_invocation_short_name = rest[0];
    return is_tool ? run_tool(rest[0], rest) : run_slurm_command(rest[0], rest + 1);
}
