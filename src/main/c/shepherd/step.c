/* A step waits for its relay if it has one, runs, is ending until no descendant is left, and has then ended. */
#include "shepherd.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>

enum { KILL_AGAIN_MS = 50, GATHER_FAILURES_MS = 100, SECOND_INTERRUPT_MS = 1000, LONGEST_LAUNCH_MS = 120000 };
enum { EXITED_WITH_1 = 1 << 8, MOST_REAPED_AT_ONCE = 1024 };

static long long microseconds_on(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * 1000000LL + time.tv_nsec / 1000;
}

moment now(void) {
    return microseconds_on(CLOCK_MONOTONIC);
}

long long milliseconds_in(const char *field) {
    long long most = NEVER / 4000, number = strtoll(field, NULL, 10);
    return number > most ? most : number < -most ? -most : number;
}

static moment after(long long milliseconds) {
    return now() + milliseconds * 1000;
}

/* All of a job's shepherds are given the same time, so each of them knows that the limit ended its step. */
static void set_alarm(moment *alarm, long long *last_ms, long long time_of_day_ms, long long steady_zero_ms) {
    long long ms = time_of_day_ms == 0 ? 0 : time_of_day_ms - steady_zero_ms;
    if (ms == *last_ms) return;
    *last_ms = ms;
    /* A service that does not say when the steady clock read zero leaves that to the time of day as it is now. */
    *alarm = ms == 0 ? NEVER : ms * 1000 + (steady_zero_ms ? 0 : now() - microseconds_on(CLOCK_REALTIME));
}

struct step new_step(struct spec spec) {
    struct step step = {.spec = spec, .notice_stream = -1, .relay = -1, .service = -1};
    step.tasks = resize(NULL, spec.task_count * sizeof *step.tasks);
    for (size_t i = 0; i < spec.task_count; i++) step.tasks[i] = (struct task){0};
    for (int i = 0; i < ALARM_COUNT; i++) step.alarms[i] = NEVER;
    step.alarms[RELAY_OVERDUE] = after(spec.attach_wait_ms);
    set_clock(&step, &spec.clock);
    return step;
}

/* A new service repeats the times, which must neither warn twice nor follow a wall clock that has jumped. */
void set_clock(struct step *step, const struct frame *clock) {
    long long steady_zero_ms = clock->count > 4 ? milliseconds_in(clock->fields[4]) : 0;
    set_alarm(&step->alarms[TIME_LIMIT], &step->end_time_ms, milliseconds_in(clock->fields[0]), steady_zero_ms);
    set_alarm(&step->alarms[WARNING], &step->warning_time_ms, milliseconds_in(clock->fields[1]), steady_zero_ms);
    step->warning_signal = atoi(clock->fields[2]);
    step->warning_is_for_family = atoi(clock->fields[3]);
}

void signal_step(const struct step *step, int number, bool whole_family) {
    if (whole_family) signal_family(number);
    for (size_t i = 0; !whole_family && i < step->spec.task_count; i++) {
        if (step->tasks[i].running) kill(step->tasks[i].pid, number);
    }
}

struct ending {
    const char *cause;
    const char *occasion; /* for the relay, or NULL */
    const char *notice;   /* or NULL */
    int signal;
    long long wait_ms;
};

/* Safe to repeat: the first cause stands. */
static void end(struct step *step, struct ending how) {
    if (step->phase >= ENDING) return;
    step->cause = how.cause;
    if (step->phase == AWAITING_RELAY && step->spec.task_count > 0) step->worst_status = how.signal;
    step->phase = ENDING;
    report_failures(step);
    if (how.occasion) report_tasks(step, how.occasion);
    if (how.notice) print_notice(step, how.notice);
    signal_family(how.signal);
    signal_family(SIGCONT);
    step->alarms[KILL_TIME] = after(how.wait_ms);
    reap(step);
}

static void cut_short(struct step *step, const char *cause, const char *occasion, int signal) {
    end(step, (struct ending){cause, occasion, step->spec.cancel_notice, signal, step->spec.kill_wait_ms});
}

void cancel(struct step *step, const char *notice, int signal, long long wait_ms) {
    if (step->phase == ENDING && signal == SIGKILL) step->alarms[KILL_TIME] = now();
    end(step, (struct ending){"CANCELLED", "CANCELLED", notice, signal, wait_ms});
}

void release(struct step *step, int wait_status) {
    if (step->phase == RUNNING) step->worst_status = wait_status;
    end(step, (struct ending){.cause = "EXITED", .signal = SIGTERM});
}

void on_shutdown(struct step *step) {
    end(step, (struct ending){"NODE_DOWN", "CANCELLED", NULL, SIGTERM, step->spec.kill_wait_ms});
}

static void on_interrupt(struct step *step) {
    bool is_second = step->last_interrupt && now() < step->last_interrupt + SECOND_INTERRUPT_MS * 1000;
    step->last_interrupt = now();
    if (step->phase == ENDING) {
        step->alarms[KILL_TIME] = now();
    } else if (is_second || step->spec.ends_on_first_interrupt) {
        cut_short(step, "CANCELLED", "INTERRUPTED", SIGINT);
    } else {
        report_tasks(step, "ASKED");
    }
}

void on_relays_signal(struct step *step, int number) {
    if (number == SIGINT) {
        on_interrupt(step);
    } else if (number == SIGTERM || number == SIGHUP || number == SIGQUIT) {
        cut_short(step, "CANCELLED", "TERMINATED", SIGTERM);
    } else if (step->phase == RUNNING) {
        signal_family(number);
    }
}

static char *launch_task(struct step *step, size_t number) {
    int streams[3];
    char *failure = step->relay >= 0   ? NULL
                    : step->spec.owner ? open_streams_as_owner(&step->spec, streams)
                                       : open_streams(&step->spec, streams);
    if (failure) return failure;
    if (step->relay >= 0 && !peer_receive_streams(step->relay, streams)) return "srun could not give it its streams";
    struct task *task = &step->tasks[number];
    failure = pmi_connect(number);
    if (!failure) failure = start_task(&step->spec, number, streams, &task->pid);
    /* Holding the others would keep a pipe open after the task has closed it. */
    for (int i = 0; i < (number == 0 ? 2 : 3); i++) close_once(&streams[i]);
    if (number == 0) step->notice_stream = streams[2];
    if (task->pid == 0) return failure;
    task->running = true;
    step->running_count++;
    if (!step->failure) step->failure = failure; /* the task's exit status says that much too */
    return NULL;
}

void launch(struct step *step) {
    step->phase = RUNNING;
    char *failure = write_script(&step->spec);
    /* If this fails then so will each task's attempt, which says so. */
    if (*step->spec.hosts_file) prepare_nodes();
    /* Meanwhile no alarm sounds, so a relay must not be able to draw it out. */
    moment overdue = step->spec.owner ? after(LONGEST_LAUNCH_MS) : NEVER;
    for (size_t i = 0; !failure && i < step->spec.task_count; i++) {
        failure = now() < overdue ? launch_task(step, i) : "its tasks took over two minutes to start";
    }
    if (failure) {
        step->failure = failure;
        end(step, (struct ending){.cause = "NOT_LAUNCHED", .signal = SIGKILL});
    }
    report_pids(step);
}

/* Any signal is worse than any exit code. */
static int badness(int wait_status) {
    return WIFSIGNALED(wait_status) ? 256 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

static void bring_forward(moment *alarm, long long milliseconds) {
    if (*alarm == NEVER) *alarm = after(milliseconds);
}

/* The other ranks would wait for ever. The step's status is the culprit's, and not that of the ranks it takes along. */
static void break_world(struct step *step, size_t task, const char *fault, const char *detail, int wait_status) {
    if (step->phase != RUNNING) return;
    step->world = WORLD_BROKEN;
    step->worst_status = wait_status;
    report_failures(step);
    report_broken_world(step, task, fault, detail);
    end(step, (struct ending){.cause = "EXITED", .signal = SIGTERM, .wait_ms = step->spec.kill_wait_ms});
}

void refuse_rank(struct step *step, size_t task, const char *fault, const char *detail) {
    break_world(step, task, fault, detail, EXITED_WITH_1);
}

void on_abort(struct step *step, size_t task, int exit_code) {
    int wait_status = (exit_code & 0xff) << 8;
    break_world(step, task, "ABORTED", "", wait_status == 0 && exit_code != 0 ? EXITED_WITH_1 : wait_status);
}

/* A program that merely omits MPI_Finalize exits with 0 on every rank, so after a 0 the others get a while. */
static void look_for_deserters(struct step *step, bool patiently) {
    const struct task *worst = NULL;
    for (struct task *task = step->tasks; task < step->tasks + step->spec.task_count; task++) {
        if (task->running || task->membership == FINALIZED) continue;
        if (!worst || badness(task->wait_status) > badness(worst->wait_status)) worst = task;
    }
    if (worst && worst->wait_status == 0 && patiently) {
        bring_forward(&step->alarms[DESERTION], step->spec.straggler_wait_ms);
    } else if (worst) {
        const char *fault = worst->membership == JOINED ? "LEFT" : "ABSENT";
        break_world(step, worst - step->tasks, fault, "", worst->wait_status ? worst->wait_status : EXITED_WITH_1);
    }
}

void on_joining(struct step *step, size_t task) {
    step->tasks[task].membership = JOINED;
    step->world = WORLD_BEGUN;
    look_for_deserters(step, true);
}

static bool is_a_crash(int wait_status) {
    return WIFSIGNALED(wait_status) && WTERMSIG(wait_status) != SIGTERM && WTERMSIG(wait_status) != SIGKILL;
}

static void note_exit(struct step *step, struct task *task, int wait_status) {
    /* A crash counts even then, since a rank may abort over a dead peer before that peer is reaped. */
    bool counts = step->world != WORLD_BROKEN || is_a_crash(wait_status);
    task->running = false;
    task->unreported = counts && wait_status != 0;
    task->wait_status = wait_status;
    step->running_count--;
    if (counts && badness(wait_status) > badness(step->worst_status)) step->worst_status = wait_status;
    if (task->unreported) bring_forward(&step->alarms[REPORT_TIME], GATHER_FAILURES_MS);
    if (step->spec.first_exit_wait_ms > 0) bring_forward(&step->alarms[FIRST_EXIT], step->spec.first_exit_wait_ms);
}

void reap(struct step *step) {
    bool holds_an_allocation = step->phase == RUNNING && step->spec.task_count == 0;
    if (step->phase == AWAITING_RELAY || holds_an_allocation) return;
    int status;
    pid_t pid;
    for (int count = 1; (pid = waitpid(-1, &status, WNOHANG | __WALL)) > 0; count++) {
        for (struct task *task = step->tasks; task < step->tasks + step->spec.task_count; task++) {
            if (task->running && task->pid == pid) note_exit(step, task, status);
        }
        /* Orphans may come as fast as they are reaped, and must not hold up the time limit. */
        if (count == MOST_REAPED_AT_ONCE && raise(SIGCHLD) == 0) break;
    }
    if (pid < 0 && errno == ECHILD) {
        if (step->phase == RUNNING) step->cause = "EXITED";
        step->phase = ENDED;
    } else if (step->running_count == 0) {
        end(step, (struct ending){.cause = "EXITED", .signal = SIGTERM, .wait_ms = step->spec.straggler_wait_ms});
    } else {
        if (step->world == WORLD_BEGUN) look_for_deserters(step, true);
        if (step->worst_status != 0 && step->spec.ends_on_bad_exit) cut_short(step, "EXITED", "BAD_EXIT", SIGTERM);
    }
}

static void sound(struct step *step, enum alarm alarm) {
    const struct spec *spec = &step->spec;
    if (alarm == RELAY_OVERDUE && step->phase == AWAITING_RELAY) {
        cut_short(step, "CANCELLED", NULL, SIGTERM);
    } else if (alarm == TIME_LIMIT) {
        end(step, (struct ending){"TIMED_OUT", "TIMED_OUT", spec->timeout_notice, SIGTERM, spec->kill_wait_ms});
    } else if (alarm == WARNING && step->phase == RUNNING) {
        signal_step(step, step->warning_signal, step->warning_is_for_family);
    } else if (alarm == FIRST_EXIT) {
        cut_short(step, "EXITED", "WAITED", SIGKILL);
    } else if (alarm == DESERTION) {
        look_for_deserters(step, false);
    } else if (alarm == KILL_TIME) {
        forbid_forks(spec);
        kill_family(); /* again and again, since a process may fork while the family is listed */
        step->alarms[KILL_TIME] = after(KILL_AGAIN_MS);
    } else if (alarm == REPORT_TIME) {
        report_failures(step);
    }
}

moment sound_alarms(struct step *step) {
    for (int alarm = 0; alarm < ALARM_COUNT; alarm++) {
        if (step->alarms[alarm] > now()) continue;
        step->alarms[alarm] = NEVER;
        sound(step, alarm);
    }
    moment next = NEVER;
    for (int alarm = 0; alarm < ALARM_COUNT; alarm++) {
        if (step->alarms[alarm] < next) next = step->alarms[alarm];
    }
    return next;
}
