/*
 * One command's conversation: the service gives instructions, and the relay follows them.
 *
 * If the service dies, the relay starts it and asks again. The same key makes a repeated submit safe, and the
 * latest checkpoint tells the new service how far the command had come.
 */
#include "real.h"
#include "relay.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

enum { CONNECTION_LOST = -1, MOST_FRUITLESS_TRIES = 5 };

struct session {
    const char *command, *key, *checkpoint;
    char **arguments;
    bool printed_since_checkpoint;
    int fruitless_tries;
};

static char *new_key(void) {
    unsigned long long bits[2];
    if (getrandom(bits, sizeof bits, 0) != sizeof bits) die("cannot get random bytes: %s", strerror(errno));
    return text("%016llx%016llx", bits[0], bits[1]);
}

static void introduce(const struct session *session, int service) {
    struct frames frames = {0};
    frames_begin(&frames, "relay");
    frames_add(&frames, PROTOCOL_VERSION);
    frames_add(&frames, session->command);
    frames_add(&frames, session->key);
    frames_add(&frames, session->checkpoint);
    describe_caller(&frames, session->arguments);
    frames_send(&frames, service);
}

static void print(const char *bytes, size_t size) {
    if (!write_all(1, bytes, size)) die("cannot write the output: %s", strerror(errno));
}

static void follow(struct session *session, const struct frame *instruction, int service) {
    char **fields = instruction->fields;
    struct frames answer = {0};
    if (frame_is(instruction, "out", 1)) {
        print(fields[0], instruction->sizes[0]);
        session->printed_since_checkpoint = true;
    } else if (frame_is(instruction, "err", 1)) {
        write_all(2, fields[0], instruction->sizes[0]);
    } else if (frame_is(instruction, "problem", 1)) {
        die("%s", fields[0]);
    } else if (frame_is(instruction, "checkpoint", 2)) { /* with its output, so that both arrive or neither */
        print(fields[1], instruction->sizes[1]);
        session->checkpoint = text("%s", fields[0]);
        session->printed_since_checkpoint = false;
        session->fruitless_tries = 0;
    } else if (frame_is(instruction, "read", 2)) {
        answer_read(&answer, fields[0], strtoull(fields[1], NULL, 10));
    } else if (frame_is(instruction, "read-line", 0)) {
        answer_read_line(&answer);
    } else if (frame_is(instruction, "write", 2)) {
        answer_write(&answer, fields[0], fields[1], instruction->sizes[1]);
    } else if (frame_is(instruction, "inspect", 1)) {
        answer_inspect(&answer, fields[0]);
    } else if (frame_is(instruction, "outlast", 0)) {
        signal(SIGTERM, SIG_IGN);
        frames_begin(&answer, "outlasting");
    } else if (frame_is(instruction, "farewell", 1)) {
        set_farewell(fields[0]);
    } else if (frame_is(instruction, "attach", 3)) {
        attach_to_step(instruction, service);
    } else if (frame_is(instruction, "hold", 5)) {
        hold_allocation(instruction, service);
    } else if (frame_is(instruction, "pass", 0)) {
        close(service);
        exec_real_tool(session->command, session->arguments);
    } else {
        die("the running service is newer than this program; run `berth service stop` and try again");
    }
    frames_send(&answer, service);
}

static int converse(struct session *session, int service) {
    introduce(session, service);
    for (struct frame instruction; frame_read(service, &instruction); frame_free(&instruction)) {
        if (frame_is(&instruction, "exit", 1)) return atoi(instruction.fields[0]);
        follow(session, &instruction, service);
    }
    close(service);
    return CONNECTION_LOST;
}

int relay_command(const char *command, char **arguments) {
    struct service service = locate_service();
    struct session session = {.command = command, .key = new_key(), .checkpoint = "", .arguments = arguments};
    while (!session.printed_since_checkpoint && session.fruitless_tries++ < MOST_FRUITLESS_TRIES) {
        /* A command that has been heard may have queued a job, so it must not leave without the answer. */
        bool may_have_a_job = *session.checkpoint || (session.fruitless_tries > 1 && equal(command, "sbatch"));
        int connection =
            service.is_shared && may_have_a_job ? await_shared_service(&service, true) : connect_to_service(&service);
        int status = connection < 0 ? CONNECTION_LOST : converse(&session, connection);
        if (status != CONNECTION_LOST) return status;
    }
    if (service.is_shared) die("the shared service stopped before it had answered; try again");
    die("the service stopped before it had answered; see %s/service.log", folder_of(service.socket));
}
