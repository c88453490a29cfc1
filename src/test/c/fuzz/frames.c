/* Reads frames as both programs do, and has a shepherd obey them. Its step has no task. */
#include "../../../main/c/shepherd/shepherd.h"
#include "fuzz.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Linked in place of opendir, so that the shepherd finds no process to signal. */
void *__wrap_opendir(const char *path) {
    void *__real_opendir(const char *path);
    return equal(path, "/proc") ? NULL : __real_opendir(path);
}

/* Only a frame in the one right encoding may be read. Returns its size. */
static size_t check_encoding(const struct frame *frame, const uint8_t *bytes) {
    struct frames again = {0};
    frames_begin(&again, frame->kind);
    for (size_t i = 0; i < frame->count; i++) frames_add_bytes(&again, frame->fields[i], frame->sizes[i]);
    assert(memcmp(again.bytes, bytes, again.size) == 0 && !frame->fields[frame->count]);
    free(again.bytes);
    return again.size;
}

static struct step running_step(void) {
    static char *no_limit[] = {"0", "0", "0", "0", NULL};
    struct step step =
        new_step((struct spec){.cancel_notice = "", .timeout_notice = "", .clock = {.count = 4, .fields = no_limit}});
    step.phase = RUNNING;
    return step;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    int file = memfd_create("input", 0);
    if (pwrite(file, bytes, size, 0) != (ssize_t)size) abort();
    struct step step = running_step();
    for (struct frame frame; frame_read(file, &frame); frame_free(&frame)) {
        bytes += check_encoding(&frame, bytes);
        if (step.phase != ENDED && !equal(frame.kind, "start-service")) obey(&step, -1, &frame);
    }
    free(step.tasks);
    close(file);
    return 0;
}
