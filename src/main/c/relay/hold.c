/* salloc's side of a job: it runs the user's command here, and the job lasts as long as both of them do. */
#include "link.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SOCKET, SIGNAL_WHEN_REVOKED, FOLDER, VARIABLE_COUNT, FIRST_VARIABLE };

static pid_t command;
static bool has_ended;
static int wait_status;

static _Noreturn void become_command(char **fields) {
    link_restore_signals();
    char **variables = fields + FIRST_VARIABLE, **arguments = variables + atoi(fields[VARIABLE_COUNT]);
    clearenv();
    while (variables < arguments) putenv(*variables++);
    if (*fields[FOLDER] && chdir(fields[FOLDER]) < 0) die("cannot enter %s: %s", fields[FOLDER], strerror(errno));
    execvp(arguments[0], arguments);
    if (errno == ENOENT) die("_fork_command: Unable to find command \"%s\"", arguments[0]);
    die("_fork_command: Unable to exec command \"%s\": %s", arguments[0], strerror(errno));
}

/* The terminal sends Ctrl-C to the command too, which decides what it means. */
static void on_signal(int number) {
    if (number == SIGCHLD) {
        has_ended = has_ended || waitpid(command, &wait_status, WNOHANG) == command;
    } else if (!has_ended && (number == SIGHUP || number == SIGTERM)) {
        kill(command, number);
        link_send("caught", number);
    }
}

static void run_command(char **fields) {
    link_send("attach", 0);
    if ((command = fork()) < 0) die("cannot fork: %s", strerror(errno));
    if (command == 0) become_command(fields);
    for (int signal = atoi(fields[SIGNAL_WHEN_REVOKED]); !has_ended; await_events()) {
        if (!link_is_open() && signal != 0) {
            kill(command, signal);
            kill(command, SIGCONT);
            signal = 0;
        }
        link_watch();
    }
    link_send("release", wait_status);
    for (; link_is_open(); await_events()) link_watch();
}

void hold_allocation(const struct frame *instruction, int service) {
    if (link_open(instruction->fields[SOCKET], service, (struct link_events){.on_signal = on_signal})) {
        run_command(instruction->fields);
    }
    struct frames answer = {0};
    frames_begin(&answer, "detached");
    if (has_ended) frames_add_status(&answer, wait_status);
    link_close(service, &answer);
}
