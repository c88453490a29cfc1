/* Has two ranks say the input to the PMI server, in pieces of uneven size. It includes the server, to reset it. */
#include "../../../main/c/shepherd/pmi.c"
#include "fuzz.h"

enum { RANKS = 2 };

void on_joining(struct step *step, size_t task) {
    step->tasks[task].membership = JOINED;
}

void on_abort(struct step *step, size_t task, int exit_code) {
    (void)task, (void)exit_code;
    step->phase = ENDING;
}

void refuse_rank(struct step *step, size_t task, const char *fault, const char *detail) {
    on_abort(step, task, strlen(detail));
    /* A shepherd has no need to free these two, since it exits. */
    if (equal(fault, "TOO_LONG") || equal(fault, "TOO_MANY")) free((char *)detail);
}

static void reset(const int ends[RANKS]) {
    for (int i = 0; i < RANKS; i++) {
        close(ends[i]);
        close_once(&ranks[i].socket);
        free(ranks[i].awaited_key);
    }
    free(ranks);
    close_once(&events);
    tdestroy(store, free_pair);
    store = NULL;
    barrier_count = 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    struct node_spec node = {.name = "node"};
    struct task_spec specs[RANKS] = {{.node = &node}, {.node = &node}};
    struct task tasks[RANKS] = {0};
    struct step step = {
        .spec = {.world_name = "world", .process_mapping = "(vector,(0,1,2))", .task_count = RANKS, .tasks = specs},
        .phase = RUNNING,
        .tasks = tasks};
    int ends[RANKS];
    pmi_open(&step.spec);
    for (int i = 0; i < RANKS; i++) {
        if (pmi_connect(i)) abort();
        ends[i] = dup(tasks_end);
    }
    for (size_t at = 0, piece; at < size && step.phase == RUNNING; at += piece) {
        piece = bytes[at] < size - at ? 1u + bytes[at] : size - at;
        for (int i = 0; i < RANKS; i++) send(ends[i], bytes + at, piece, MSG_DONTWAIT | MSG_NOSIGNAL);
        pmi_serve(&step);
    }
    reset(ends);
    return 0;
}
