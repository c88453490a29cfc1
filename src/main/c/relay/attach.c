/*
 * srun's side of a step: it makes each task's streams as the service says, hands them to the shepherd, and carries
 * bytes and signals until the step ends. That is done here, so that a reader who stops holds up no time limit.
 */
#include "link.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { SOCKET, BUFFERING, APPENDS, FIRST_TASK };
enum { LABEL, INPUT, OUTPUT, ERROR, FIELDS_PER_TASK };

static bool has_terminal;

/* A shell ignores TERM, but not the hang-up that follows when this process has gone. */
static _Noreturn void hang_up(int number) {
    terminal_restore();
    _exit(128 + number);
}

static void on_signal(int number) {
    if (number == SIGWINCH) {
        terminal_resize();
    } else if (has_terminal && (number == SIGHUP || number == SIGTERM)) {
        hang_up(number);
    } else if (number != SIGCHLD) {
        link_send("caught", number);
    }
}

static int open_input(const char *source) {
    if (equal(source, "own")) return fcntl(0, F_DUPFD_CLOEXEC, 0);
    if (!equal(source, "copy")) return open(source, O_RDONLY | O_NOCTTY | O_CLOEXEC);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0) return -1;
    input_add(ends[1]);
    return ends[0];
}

static struct sink *sink_of(char **fields, char **task, int stream) {
    const char *destination = task[INPUT + stream];
    if (*destination == '/') return file_sink(destination, atoi(fields[APPENDS]));
    return own_sink(equal(destination, "out") ? 1 : 2);
}

static int open_output(char **fields, char **task, int stream) {
    bool wants_terminal = stream == 1 && equal(fields[BUFFERING], "NONE");
    int ends[2];
    if ((!wants_terminal || (ends[0] = terminal_open_plain(&ends[1])) < 0) && pipe2(ends, O_CLOEXEC) < 0) return -1;
    output_add(ends[0], sink_of(fields, task, stream), task[LABEL], equal(fields[BUFFERING], "LINES"));
    return ends[1];
}

static void open_terminal(int streams[3]) {
    int near = terminal_open(&streams[0]);
    if (near < 0) return;
    input_add(fcntl(near, F_DUPFD_CLOEXEC, 0));
    output_add(near, own_sink(1), "", false);
    for (int i = 1; i < 3; i++) streams[i] = fcntl(streams[0], F_DUPFD_CLOEXEC, 0);
}

static bool unopened(char **task, int stream) {
    int failure = errno;
    frames_begin(link_news(), "unopened");
    frames_add_number(link_news(), stream);
    frames_add(link_news(), task[INPUT + stream]);
    frames_add_number(link_news(), failure);
    return false;
}

/* Before the shepherd waits for anything, since opening a FIFO can take for ever. */
static bool open_files(const struct frame *instruction) {
    char **fields = instruction->fields;
    for (char **task = fields + FIRST_TASK; task + FIELDS_PER_TASK <= fields + instruction->count;
         task += FIELDS_PER_TASK) {
        if (*task[INPUT] == '/' && access(task[INPUT], R_OK) < 0) return unopened(task, 0);
        for (int stream = 1; stream < 3; stream++) {
            if (!sink_of(fields, task, stream)) return unopened(task, stream);
        }
    }
    return true;
}

static bool give_streams(char **fields, char **task) {
    int streams[3] = {-1, -1, -1};
    if (equal(task[INPUT], "terminal")) {
        open_terminal(streams);
    } else {
        streams[0] = open_input(task[INPUT]);
        for (int i = 1; i < 3 && streams[i - 1] >= 0; i++) streams[i] = open_output(fields, task, i);
    }
    for (int i = 0; i < 3; i++) {
        if (streams[i] < 0) return unopened(task, i);
    }
    bool sent = link_send_streams(streams);
    for (int i = 0; i < 3; i++) close(streams[i]);
    return sent;
}

static void allow_many_descriptors(void) {
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

static bool start_tasks(const struct frame *instruction) {
    char **fields = instruction->fields;
    allow_many_descriptors();
    bool opened = open_files(instruction);
    bool going = link_send("attach", 0) && opened;
    for (size_t at = FIRST_TASK; going && at + FIELDS_PER_TASK <= instruction->count; at += FIELDS_PER_TASK) {
        going = give_streams(fields, fields + at);
    }
    return going;
}

void attach_to_step(const struct frame *instruction, int service) {
    has_terminal =
        instruction->count > FIRST_TASK + INPUT && equal(instruction->fields[FIRST_TASK + INPUT], "terminal");
    /* Lines of srun's own would be garbled while the user's terminal is raw. */
    struct link_events events = {on_signal, .before_news = output_drain, .postpones_news = has_terminal};
    if (link_open(instruction->fields[SOCKET], service, events)) {
        for (bool started = start_tasks(instruction); started && link_is_open(); await_events()) {
            if (has_terminal && input_has_ended()) hang_up(SIGHUP);
            input_watch();
            output_watch();
            link_watch();
        }
        output_finish();
        terminal_restore();
    }
    struct frames answer = {0};
    frames_begin(&answer, "detached");
    link_close(service, &answer);
}
