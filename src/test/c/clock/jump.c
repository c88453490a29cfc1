/* Preloaded, it adds the seconds in the file JUMP to one process's time of day. The machine's clock is left alone. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

int clock_gettime(clockid_t clock, struct timespec *time) {
    int status = syscall(SYS_clock_gettime, clock, time);
    int file = clock == CLOCK_REALTIME ? open(JUMP, O_RDONLY | O_CLOEXEC) : -1;
    if (file >= 0) {
        char seconds[32] = "";
        if (read(file, seconds, sizeof seconds - 1) > 0) time->tv_sec += atol(seconds);
        close(file);
    }
    return status;
}
