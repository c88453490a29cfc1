#include "relay.h"

#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

/* The service is not involved, so a step goes on through its restart. */
void attach_to_step(const char *shepherd_socket) {
    int shepherd = peer_connect(shepherd_socket);
    if (shepherd < 0) return; /* the step has ended already; the service knows how */

    sigset_t forwarded;
    sigemptyset(&forwarded);
    for (const int *number = (int[]){SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, 0}; *number; number++) {
        struct sigaction action;
        sigaction(*number, NULL, &action);
        bool under_nohup = *number == SIGHUP && action.sa_handler == SIG_IGN;
        if (!under_nohup) sigaddset(&forwarded, *number);
    }
    sigprocmask(SIG_BLOCK, &forwarded, NULL);
    int signals = signalfd(-1, &forwarded, SFD_CLOEXEC);

    bool attached = frame_send(shepherd, "attach", NULL) && peer_send_streams(shepherd);
    while (attached) {
        struct pollfd watched[] = {{.fd = shepherd, .events = POLLIN}, {.fd = signals, .events = POLLIN}};
        poll(watched, 2, -1);
        struct signalfd_siginfo caught;
        if (watched[1].revents && read(signals, &caught, sizeof caught) == sizeof caught) {
            frame_send(shepherd, "signal", text("%u", caught.ssi_signo));
        }
        struct frame news;
        if (watched[0].revents && (attached = frame_read(shepherd, &news))) frame_free(&news);
    }
    close(signals);
    close(shepherd);
    sigprocmask(SIG_UNBLOCK, &forwarded, NULL);
}
