/* A command that waits in the queue is blocked on the service, which cancels its job when the relay has gone. */
#include "relay.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

static const char *volatile last_words;

static void leave(int number) {
    (void)number;
    write_all(2, last_words, strlen(last_words));
    _exit(1);
}

void set_farewell(const char *words) {
    last_words = text("%s", words);
    for (const int *number = (int[]){SIGHUP, SIGINT, SIGQUIT, SIGTERM, 0}; *number; number++) {
        struct sigaction action;
        sigaction(*number, NULL, &action);
        if (action.sa_handler != SIG_IGN) signal(*number, *words ? leave : SIG_DFL);
    }
}
