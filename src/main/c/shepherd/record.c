#include "shepherd.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum { RESERVED_BYTES = 4096 };

/* The file is made before anything runs, and only once: while it is absent, launching again is safe. */
int open_record(const struct spec *spec) {
    int record = open(spec->record_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (record < 0) die("cannot create %s: %s", spec->record_path, strerror(errno));
    /* So that the end can be recorded even if the job fills the disk. Not every file system can. */
    if (fallocate(record, FALLOC_FL_KEEP_SIZE, 0, RESERVED_BYTES) < 0 && (errno == ENOSPC || errno == EDQUOT)) {
        const char *cause = strerror(errno);
        unlink(spec->record_path);
        die("cannot write %s: %s", spec->record_path, cause);
    }
    return record;
}

static long long microseconds(struct timeval time) {
    return time.tv_sec * 1000000LL + time.tv_usec;
}

void write_record(int record, const struct step *step) {
    struct rusage used;
    getrusage(RUSAGE_CHILDREN, &used);
    struct timespec time_of_day;
    clock_gettime(CLOCK_REALTIME, &time_of_day);

    struct frames frames = {0};
    frames_begin(&frames, "ended");
    frames_add(&frames, PROTOCOL_VERSION);
    frames_add(&frames, step->cause);
    frames_add_status(&frames, step->worst_status);
    frames_add_number(&frames, time_of_day.tv_sec * 1000LL + time_of_day.tv_nsec / 1000000);
    frames_add_number(&frames, microseconds(used.ru_utime));
    frames_add_number(&frames, microseconds(used.ru_stime));
    frames_add_number(&frames, used.ru_maxrss);
    frames_add(&frames, step->failure ? step->failure : "");
    frames_add_number(&frames, now() / 1000);
    if (!frames_send(&frames, record)) die("cannot record how the step ended: %s", strerror(errno));
}
