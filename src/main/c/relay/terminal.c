/*
 * With --pty the task has a terminal of its own, and the user's only carries bytes. So Ctrl-C and Ctrl-Z are keys
 * that the task's terminal turns into signals, and a shell there has job control.
 */
#include "link.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

static struct termios users_modes;
static int stand_in = -1;

static int open_pair(int *far) {
    int near = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (near >= 0 && (unlockpt(near) < 0 || (*far = open(ptsname(near), O_RDWR | O_NOCTTY | O_CLOEXEC)) < 0)) {
        close_once(&near);
    }
    return near;
}

static void make_raw(int terminal, struct termios modes) {
    cfmakeraw(&modes);
    tcsetattr(terminal, TCSADRAIN, &modes);
}

int terminal_open(int *far) {
    int near;
    if (tcgetattr(0, &users_modes) < 0 || (near = open_pair(far)) < 0) return -1;
    stand_in = fcntl(near, F_DUPFD_CLOEXEC, 0);
    tcsetattr(*far, TCSANOW, &users_modes);
    terminal_resize();
    make_raw(0, users_modes);
    return near;
}

int terminal_open_plain(int *far) {
    struct termios modes;
    int near = open_pair(far);
    if (near >= 0 && tcgetattr(*far, &modes) == 0) make_raw(*far, modes);
    return near;
}

void terminal_resize(void) {
    struct winsize size;
    if (stand_in >= 0 && ioctl(0, TIOCGWINSZ, &size) == 0) ioctl(stand_in, TIOCSWINSZ, &size);
}

void terminal_restore(void) {
    if (stand_in >= 0) tcsetattr(0, TCSADRAIN, &users_modes);
    close_once(&stand_in);
}
