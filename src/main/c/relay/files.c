#include "relay.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_LINE = 4096 };

struct content {
    const char *path;
    char *bytes;
    size_t size;
    int failure;
};

static struct content read_up_to(const char *path, size_t limit) {
    struct content content = {.path = text("%s", path), .bytes = resize(NULL, limit)};
    int file = *path ? open(path, O_RDONLY | O_CLOEXEC) : 0;
    if (file < 0) content.failure = errno;
    while (!content.failure && content.size < limit) {
        ssize_t got = read(file, content.bytes + content.size, limit - content.size);
        if (got == 0) break;
        if (got > 0) {
            content.size += got;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = file, .events = POLLIN}, 1, -1);
        } else if (errno != EINTR) {
            content.failure = errno;
        }
    }
    if (file > 0) close(file);
    return content;
}

void answer_read(struct frames *answer, const char *path_or_empty, size_t limit) {
    /* A pipe can be read only once, and a restarted service asks again. */
    static struct content last;
    if (!last.path || !equal(last.path, path_or_empty)) last = read_up_to(path_or_empty, limit);
    frames_begin(answer, "content");
    frames_add_number(answer, last.failure);
    frames_add_bytes(answer, last.bytes, last.size);
}

/* Byte by byte, so that the next line stays for the next question. */
void answer_read_line(struct frames *answer) {
    char line[LONGEST_LINE];
    size_t size = 0;
    while (size < sizeof line && read(0, line + size, 1) == 1 && line[size++] != '\n') continue;
    frames_begin(answer, "line");
    frames_add_bytes(answer, line, size);
}

void answer_write(struct frames *answer, const char *path, const char *bytes, size_t size) {
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    int failure = file >= 0 && write_all(file, bytes, size) && close(file) == 0 ? 0 : errno;
    frames_begin(answer, "written");
    frames_add_number(answer, failure);
}

void answer_inspect(struct frames *answer, const char *path) {
    struct stat status;
    frames_begin(answer, "status");
    if (stat(path, &status) < 0) {
        frames_add(answer, errno == EACCES ? "HIDDEN" : "MISSING");
    } else {
        frames_add(answer, S_ISDIR(status.st_mode) ? "FOLDER" : S_ISREG(status.st_mode) ? "FILE" : "SPECIAL");
    }
    frames_add_number(answer, access(path, W_OK) == 0);
    frames_add_number(answer, access(path, X_OK) == 0);
}
