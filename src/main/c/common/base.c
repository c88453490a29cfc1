#include "base.h"

#include <dirent.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

int failure_status = 1;

void die(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: error: ", program_invocation_short_name);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    _exit(failure_status);
}

void *resize(void *memory, size_t size) {
    void *resized = realloc(memory, size ? size : 1);
    if (!resized) die("out of memory");
    return resized;
}

char *text(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *result;
    if (vasprintf(&result, format, arguments) < 0) die("out of memory");
    va_end(arguments);
    return result;
}

bool equal(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

bool write_all(int fd, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t written = write(fd, (const char *)bytes + done, size - done);
        if (written >= 0) {
            done += written;
        } else if (errno == EAGAIN) { /* a caller may hand us a non-blocking stream */
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

char *folder_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? text("%.*s", (int)(slash - path), path) : text(".");
}

const char *name_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

void reset_signals(void) {
    /* Not signal(), which refuses the two numbers that posix_spawn leaves ignored. All zeroes is the default. */
    static const unsigned long by_default[4];
    for (int number = 1; number < NSIG; number++) syscall(SYS_rt_sigaction, number, by_default, NULL, NSIG / 8);
    unblock_signals();
}

void unblock_signals(void) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

void close_from(int first) {
    enum { CLOSE_RANGE = 436 }; /* on all architectures, since Linux 5.9 */
    if (syscall(CLOSE_RANGE, first, ~0U, 0) == 0) return;
    DIR *open_files = opendir("/proc/self/fd");
    if (!open_files) die("cannot read /proc: %s", strerror(errno));
    for (struct dirent *entry; (entry = readdir(open_files));) {
        int fd = atoi(entry->d_name);
        if (fd >= first && fd != dirfd(open_files)) close(fd);
    }
    closedir(open_files);
}

void close_once(int *fd) {
    if (*fd >= 0) close(*fd);
    *fd = -1;
}
