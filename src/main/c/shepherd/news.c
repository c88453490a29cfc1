/* News is never worth waiting for: a reader that has stopped must not hold up the time limit. */
#include "shepherd.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

bool has_room(int fd) {
    struct pollfd stream = {.fd = fd, .events = POLLOUT};
    return poll(&stream, 1, 0) == 1;
}

void report_failures(struct step *step) {
    if (!has_room(step->relay)) return;
    struct frames news = {0};
    for (size_t i = 0; i < step->spec.task_count; i++) {
        if (!step->tasks[i].unreported) continue;
        if (news.size == 0) frames_begin(&news, count_of(&step->spec.memory_kills) > 0 ? "starved" : "failed");
        frames_add_number(&news, i);
        frames_add_status(&news, step->tasks[i].wait_status);
        step->tasks[i].unreported = false;
    }
    frames_send(&news, step->relay);
}

void report_tasks(const struct step *step, const char *occasion) {
    if (!has_room(step->relay)) return;
    struct frames news = {0};
    frames_begin(&news, "tasks");
    frames_add(&news, occasion);
    for (const struct task *task = step->tasks; task < step->tasks + step->spec.task_count; task++) {
        frames_add(&news, task->running ? "RUNNING" : task->wait_status == 0 ? "EXITED" : "FAILED");
    }
    frames_send(&news, step->relay);
}

void report_broken_world(const struct step *step, size_t task, const char *fault, const char *detail) {
    if (!has_room(step->relay)) return;
    struct frames news = {0};
    frames_begin(&news, "broken");
    frames_add(&news, fault);
    frames_add_number(&news, task);
    frames_add(&news, detail);
    frames_send(&news, step->relay);
}

void report_ready(const struct step *step) {
    struct frames news = {0};
    frames_begin(&news, "ready");
    frames_add(&news, PROTOCOL_VERSION);
    frames_add_number(&news, getpid());
    frames_send(&news, step->service);
}

void report_pids(const struct step *step) {
    if (step->phase == AWAITING_RELAY || !has_room(step->service)) return;
    struct frames news = {0};
    frames_begin(&news, "started");
    for (size_t i = 0; i < step->spec.task_count; i++) frames_add_number(&news, step->tasks[i].pid);
    frames_send(&news, step->service);
}

/* False if the step has no such stream, or its reader has stopped. */
static bool print(const struct step *step, const char *bytes, size_t size) {
    if (step->spec.owner && step->notice_stream >= 0) {
        write_as_owner(step->spec.owner, step->notice_stream, bytes, size);
        return true;
    }
    return has_room(step->notice_stream) && write_all(step->notice_stream, bytes, size);
}

void print_notice(const struct step *step, const char *format) {
    char notice[512];
    time_t time_of_day = time(NULL);
    size_t size = strftime(notice, sizeof notice, format, localtime(&time_of_day));
    print(step, notice, size);
}

/* salloc's job has no stream of its own, so salloc prints the text. */
void tell_owner(const struct step *step, const char *text) {
    if (!print(step, text, strlen(text)) && has_room(step->relay)) frame_send(step->relay, "err", text);
}
