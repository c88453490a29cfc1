/*
 * The server through which MPICH's ranks, and those of its relatives, find each other. Each task has a socket, on
 * which it puts values, waits at a barrier for all the others, and gets theirs. A rank's first request picks the
 * version: PMI-1 has lines of "key=value ", and PMI-2 has "key=value;" after six characters that give the length.
 *
 * No rank can make the shepherd wait or grow without bound. One that breaks a limit ends the step.
 */
#include "shepherd.h"

#include <errno.h>
#include <fcntl.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

enum { LONGEST_REQUEST = 4096, MOST_VALUES = 4096, PMI2_HEADER = 6 };
enum { FIRST_FD_UNUSED_BY_SCRIPTS = 20 };

struct rank {
    size_t number;
    int socket;
    bool speaks_pmi2, is_at_barrier;
    char *awaited_key; /* or NULL */
    size_t value_count, input_size;
    char input[LONGEST_REQUEST];
};

struct pair {
    char *key, *value;
};

static struct rank *ranks;
static size_t barrier_count;
static void *store;
static int events = -1, tasks_end = -1;

static int compare_keys(const void *a, const void *b) {
    return strcmp(((const struct pair *)a)->key, ((const struct pair *)b)->key);
}

static const char *get(const char *key) {
    struct pair **found = tfind(&(struct pair){.key = (char *)key}, &store, compare_keys);
    return found ? (*found)->value : NULL;
}

static void free_pair(void *pair) {
    free(((struct pair *)pair)->key);
    free(((struct pair *)pair)->value);
    free(pair);
}

static void put(const char *key, const char *value) {
    struct pair *pair = resize(NULL, sizeof *pair);
    *pair = (struct pair){text("%s", key), text("%s", value)};
    struct pair **slot = tsearch(pair, &store, compare_keys);
    if (!slot) die("out of memory");
    struct pair *earlier = *slot;
    *slot = pair;
    if (earlier != pair) free_pair(earlier);
}

int pmi_open(const struct spec *spec) {
    if (!spec->world_name) return -1;
    int first = epoll_create1(EPOLL_CLOEXEC);
    events = fcntl(first, F_DUPFD_CLOEXEC, FIRST_FD_UNUSED_BY_SCRIPTS);
    if (events < 0) die("cannot serve PMI: %s", strerror(errno));
    close(first);
    if (!(ranks = calloc(spec->task_count, sizeof *ranks))) die("out of memory");
    if (*spec->process_mapping) put("PMI_process_mapping", spec->process_mapping);
    return events;
}

char *pmi_connect(size_t task) {
    if (events < 0) return NULL;
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0 ||
        epoll_ctl(events, EPOLL_CTL_ADD, ends[0], &(struct epoll_event){EPOLLIN, {.ptr = &ranks[task]}}) < 0) {
        return text("cannot make a PMI socket: %s", strerror(errno));
    }
    ranks[task].number = task;
    ranks[task].socket = ends[0];
    close_once(&tasks_end);
    tasks_end = ends[1];
    return NULL;
}

/* The task has no use for `events`, whose number is low however many tasks there are. */
void pmi_hand_over(void) {
    if (events >= 0) setenv("PMI_FD", text("%d", dup2(tasks_end, events)), 1);
}

/* Takes the message from `text`. A client reads each answer before it asks again, so a full socket is its fault. */
static void answer(struct step *step, const struct rank *rank, char *message) {
    char *whole = rank->speaks_pmi2 ? text("%-6zucmd=%s", strlen(message) + 4, message) : text("cmd=%s\n", message);
    ssize_t sent = send(rank->socket, whole, strlen(whole), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent < 0 ? errno == EAGAIN : (size_t)sent < strlen(whole)) refuse_rank(step, rank->number, "UNREAD", "");
    free(whole);
    free(message);
}

static void enter_barrier(struct step *step, struct rank *rank) {
    barrier_count += !rank->is_at_barrier;
    rank->is_at_barrier = true;
    if (barrier_count < step->spec.task_count) return;
    barrier_count = 0;
    for (rank = ranks; rank < ranks + step->spec.task_count; rank++) {
        rank->is_at_barrier = false;
        answer(step, rank, text(rank->speaks_pmi2 ? "kvs-fence-response;rc=0;" : "barrier_out"));
    }
}

/* A request, cut into its "key=value" strings. */
struct request {
    char bytes[LONGEST_REQUEST + 1];
    size_t size;
};

static const char *field(const struct request *request, const char *key) {
    size_t length = strlen(key);
    for (const char *at = request->bytes; at < request->bytes + request->size; at += strlen(at) + 1) {
        if (strncmp(at, key, length) == 0 && at[length] == '=') return at + length + 1;
    }
    return "";
}

static void put_for(struct step *step, struct rank *rank, const char *key, const char *value) {
    if (++rank->value_count > MOST_VALUES) {
        refuse_rank(step, rank->number, "TOO_MANY", text("%d", MOST_VALUES));
    } else {
        put(key, value);
    }
}

static void serve_pmi1(struct step *step, struct rank *rank, const struct request *request) {
    const char *command = field(request, "cmd");
    if (equal(command, "init")) {
        bool wants_pmi2 = equal(field(request, "pmi_version"), "2");
        answer(step, rank, text("response_to_init pmi_version=%d pmi_subversion=%d rc=0", 1 + wants_pmi2, !wants_pmi2));
        rank->speaks_pmi2 = wants_pmi2;
        on_joining(step, rank->number);
    } else if (equal(command, "get_maxes")) {
        answer(step, rank, text("maxes kvsname_max=256 keylen_max=64 vallen_max=1024"));
    } else if (equal(command, "get_appnum")) {
        answer(step, rank, text("appnum appnum=0"));
    } else if (equal(command, "get_universe_size")) {
        answer(step, rank, text("universe_size size=%zu", step->spec.task_count));
    } else if (equal(command, "get_my_kvsname")) {
        answer(step, rank, text("my_kvsname kvsname=%s", step->spec.world_name));
    } else if (equal(command, "put")) {
        put_for(step, rank, field(request, "key"), field(request, "value"));
        answer(step, rank, text("put_result rc=0 msg=success"));
    } else if (equal(command, "get")) {
        const char *value = get(field(request, "key"));
        answer(step, rank,
               value ? text("get_result rc=0 msg=success value=%s", value) : text("get_result rc=-1 msg=no_such_key"));
    } else if (equal(command, "barrier_in")) {
        enter_barrier(step, rank);
    } else if (equal(command, "finalize")) {
        step->tasks[rank->number].membership = FINALIZED;
        answer(step, rank, text("finalize_ack"));
    } else if (equal(command, "abort")) {
        on_abort(step, rank->number, atoi(field(request, "exitcode")));
    } else {
        refuse_rank(step, rank->number, "UNKNOWN", request->bytes);
    }
}

static void answer_value(struct step *step, const struct rank *rank, const char *command, const char *value) {
    answer(step, rank,
           value ? text("%s-response;rc=0;found=TRUE;value=%s;", command, value)
                 : text("%s-response;rc=0;found=FALSE;", command));
}

/* No PMI-2 key has a lone semicolon, so these are apart from the world's. */
static char *node_key(const struct step *step, const struct rank *rank, const struct request *request) {
    return text("%s;%s", step->spec.tasks[rank->number].node->name, field(request, "key"));
}

static void answer_the_waiting(struct step *step) {
    for (struct rank *rank = ranks; rank < ranks + step->spec.task_count; rank++) {
        if (!rank->awaited_key || !get(rank->awaited_key)) continue;
        answer_value(step, rank, "info-getnodeattr", get(rank->awaited_key));
        free(rank->awaited_key);
        rank->awaited_key = NULL;
    }
}

static void serve_pmi2(struct step *step, struct rank *rank, const struct request *request) {
    const char *command = field(request, "cmd");
    char *local_key = node_key(step, rank, request);
    if (equal(command, "fullinit")) {
        answer(step, rank,
               text("fullinit-response;rc=0;pmi-version=2;pmi-subversion=0;rank=%zu;size=%zu;appnum=0;"
                    "debugged=FALSE;pmiverbose=FALSE;",
                    rank->number, step->spec.task_count));
    } else if (equal(command, "job-getid")) {
        answer(step, rank, text("job-getid-response;rc=0;jobid=%s;", step->spec.world_name));
    } else if (equal(command, "kvs-put") || equal(command, "info-putnodeattr")) {
        bool is_local = !equal(command, "kvs-put");
        put_for(step, rank, is_local ? local_key : field(request, "key"), field(request, "value"));
        answer(step, rank, text("%s-response;rc=0;", command));
        if (is_local) answer_the_waiting(step);
    } else if (equal(command, "kvs-get") || equal(command, "info-getjobattr")) {
        answer_value(step, rank, command, get(field(request, "key")));
    } else if (equal(command, "info-getnodeattr")) {
        if (get(local_key) || strcasecmp(field(request, "wait"), "TRUE") != 0) {
            answer_value(step, rank, command, get(local_key));
        } else if (!rank->awaited_key) {
            rank->awaited_key = text("%s", local_key);
        }
    } else if (equal(command, "kvs-fence")) {
        enter_barrier(step, rank);
    } else if (equal(command, "finalize")) {
        step->tasks[rank->number].membership = FINALIZED;
        answer(step, rank, text("finalize-response;rc=0;"));
    } else if (equal(command, "abort")) {
        on_abort(step, rank->number, 1); /* PMI-2 carries no exit code */
    } else {
        refuse_rank(step, rank->number, "UNKNOWN", request->bytes);
    }
    free(local_key);
}

/* The size of the first request in the rank's input, framing included, or 0 if it is not all there. */
static size_t first_size(const struct rank *rank) {
    if (!rank->speaks_pmi2) {
        const char *end = memchr(rank->input, '\n', rank->input_size);
        return end ? end + 1 - rank->input : 0;
    }
    char header[PMI2_HEADER + 1] = "";
    size_t size = PMI2_HEADER + abs(atoi(memcpy(header, rank->input, PMI2_HEADER)));
    return size <= rank->input_size ? size : 0;
}

static bool take_request(struct rank *rank, struct request *request) {
    size_t size = first_size(rank);
    if (size == 0) return false;
    request->size = size - (rank->speaks_pmi2 ? PMI2_HEADER : 1);
    memcpy(request->bytes, rank->input + (rank->speaks_pmi2 ? PMI2_HEADER : 0), request->size);
    request->bytes[request->size] = '\0';
    memmove(rank->input, rank->input + size, rank->input_size -= size);
    for (char *at = request->bytes; (at = strchr(at, rank->speaks_pmi2 ? ';' : ' ')); at++) {
        if (rank->speaks_pmi2 && at[1] == ';') {
            at++; /* an escaped semicolon, which is stored and given back as it is */
        } else {
            *at = '\0';
        }
    }
    return true;
}

static void hear(struct step *step, struct rank *rank) {
    ssize_t got = recv(rank->socket, rank->input + rank->input_size, LONGEST_REQUEST - rank->input_size, MSG_DONTWAIT);
    if (got <= 0) {
        if (got == 0 || errno != EAGAIN) close_once(&rank->socket);
        return;
    }
    rank->input_size += got;
    for (struct request request; step->phase == RUNNING && take_request(rank, &request);) {
        (rank->speaks_pmi2 ? serve_pmi2 : serve_pmi1)(step, rank, &request);
    }
    if (rank->input_size == LONGEST_REQUEST) refuse_rank(step, rank->number, "TOO_LONG", text("%d", LONGEST_REQUEST));
}

void pmi_serve(struct step *step) {
    struct epoll_event ready[64];
    int count = epoll_wait(events, ready, sizeof ready / sizeof *ready, 0);
    for (int i = 0; i < count; i++) hear(step, ready[i].data.ptr);
}
