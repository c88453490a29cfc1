/* The shepherd's parts, one file each. */
#pragma once

#include "../common/base.h"
#include "../common/frame.h"
#include "../common/peer.h"

#include <limits.h>
#include <poll.h>
#include <sys/types.h>

/* A moment, in microseconds on a clock that never jumps. */
typedef long long moment;
#define NEVER LLONG_MAX
moment now(void);
/* Bounded, so that sums of them still fit in a moment. */
long long milliseconds_in(const char *field);

/* spec.c: everything that the service decided about the step. docs/reference/formats.md lists the frames. */
struct node_spec {
    const char *name;
    char **variables; /* beyond those that all tasks have */
};
struct task_spec {
    const struct node_spec *node;
    bool has_terminal;
    char **arguments, **cpus;
    char **variables; /* beyond its node's */
    char **domains;   /* the NUMA domains of its memory, if any */
    bool domains_are_strict, domains_are_needed;
    char **report; /* for its standard error, with its pid between each piece and the next */
};
/* A line "KEY N" in a cgroup's file, and the words around N in which the owner is told. The path may be empty. */
struct counter {
    const char *path, *key, *before, *after;
};
struct spec {
    const struct owner *owner; /* NULL under a personal service, whose user it is */
    const char *record_path, *service_starter;
    long long mark;                   /* or 0 */
    const char *script_path, *script; /* NULL for a command */
    size_t script_size;
    char **environment, **limits;
    const char *pid_variable, *folder;
    mode_t umask;
    const char *hosts_file;      /* empty where nodes are not simulated */
    const char *stream_paths[3]; /* for a step that has no relay */
    bool appends;
    long long kill_wait_ms, straggler_wait_ms, attach_wait_ms, first_exit_wait_ms;
    bool ends_on_bad_exit, ends_on_first_interrupt;
    const char *cancel_notice, *timeout_notice; /* strftime formats */
    const char *world_name, *process_mapping;   /* NULL where no PMI is served */
    struct frame clock;
    const char *cgroup_folder, *fork_limit; /* each may be empty */
    char **cgroup_entrances;
    struct counter memory_kills, refused_forks;
    size_t task_count;
    struct task_spec *tasks;
};
struct spec read_spec(int fd);

/* owner.c: the user whose job a shared service's shepherd runs. */
struct owner {
    uid_t uid;
    gid_t gid, *groups;
    size_t group_count;
    char **hard_limits;
};
/* Also opens the shepherd's socket to that user. */
struct owner *read_owner(const struct frame *ids, const struct frame *hard_limits);
/* For a child, and for good. With NULL it does nothing. */
bool become_owner(const struct owner *owner);
char *open_streams_as_owner(const struct spec *spec, int streams[3]);
void write_as_owner(const struct owner *owner, int stream, const char *bytes, size_t size);
/* For the mail program. The frames are on standard input, and what follows them is left to the program. */
_Noreturn void exec_as_owner(void);

/* node.c: gives a task a simulated node's name. Each returns why it failed, or NULL. */
char *prepare_nodes(void);
char *enter_node(const char *name, const char *hosts_file);

/* task.c: each returns why it failed, or NULL. */
char *write_script(const struct spec *spec);
char *open_streams(const struct spec *spec, int streams[3]);
/* Returns once the program runs or cannot. `pid` stays 0 if there is no process. */
char *start_task(const struct spec *spec, size_t number, const int streams[3], pid_t *pid);

/* family.c: every descendant of this process. */
void mark_family(long long mark);
void signal_family(int number);
void kill_family(void);

/* step.c: the step's life. Each event is a function. */
struct task {
    pid_t pid;
    bool running, unreported;
    int wait_status;
    enum { OUTSIDE, JOINED, FINALIZED } membership; /* of the MPI world */
};
enum alarm { RELAY_OVERDUE, TIME_LIMIT, WARNING, FIRST_EXIT, DESERTION, KILL_TIME, REPORT_TIME, ALARM_COUNT };
struct step {
    struct spec spec;
    enum { AWAITING_RELAY, RUNNING, ENDING, ENDED } phase;
    moment alarms[ALARM_COUNT], last_interrupt;
    long long warning_time_ms, end_time_ms; /* as the service last gave them, less the steady clock's zero */
    int warning_signal;
    bool warning_is_for_family;
    struct task *tasks;
    size_t running_count;
    const char *cause;   /* an Outcome.Cause, set on leaving RUNNING */
    const char *failure; /* why a program was not run, or NULL */
    int worst_status;
    enum { NO_WORLD, WORLD_BEGUN, WORLD_BROKEN } world;
    int notice_stream, relay, service; /* or -1 */
};
struct step new_step(struct spec spec);
void launch(struct step *step);
void set_clock(struct step *step, const struct frame *clock);
void signal_step(const struct step *step, int number, bool whole_family);
void cancel(struct step *step, const char *notice, int signal, long long wait_ms);
void release(struct step *step, int wait_status);
void on_relays_signal(struct step *step, int number);
void on_shutdown(struct step *step);
void on_joining(struct step *step, size_t task);
void on_abort(struct step *step, size_t task, int exit_code);
/* The fault is a StepNews.Broken.Fault. */
void refuse_rank(struct step *step, size_t task, const char *fault, const char *detail);
void reap(struct step *step);
/* Acts on the alarms that are due, and returns when the next one is. */
moment sound_alarms(struct step *step);

/* cgroup.c: the step's cgroups, if it has any. */
pid_t fork_for_cgroups(const struct spec *spec);
/* In the task, while it still has the shepherd's rights. Returns the one that it could not enter, or NULL. */
const char *enter_cgroups(const struct spec *spec);
long long count_of(const struct counter *counter);
void forbid_forks(const struct spec *spec);
/* Once the step has ended: tells the owner which limits it ran into, and settles its cause. */
void account_for_limits(struct step *step);

/* pmi.c and pmix.c: what MPI ranks talk to. Each `open` returns the descriptor on which to wait for them, or -1. */
int pmi_open(const struct spec *spec);
int pmix_open(const struct spec *spec);
/* Before each task is forked. Returns why it failed, or NULL. */
char *pmi_connect(size_t task);
/* In the task, once it has its environment. */
void pmi_hand_over(void);
void pmix_hand_over(void);
void pmi_serve(struct step *step);
void pmix_serve(struct step *step);

/* news.c: what the shepherd tells its relay, the service and the job's owner. */
bool has_room(int fd);
void report_failures(struct step *step);
void report_tasks(const struct step *step, const char *occasion);
void report_broken_world(const struct step *step, size_t task, const char *fault, const char *detail);
void report_ready(const struct step *step);
void report_pids(const struct step *step);
void print_notice(const struct step *step, const char *format);
void tell_owner(const struct step *step, const char *text);

/* requests.c: root, or the shepherd's own user, may ask anything; a job's owner only what a relay needs. */
bool is_only_the_owner(const struct step *step, int peer);
/* Returns whether to go on listening to this peer. */
bool obey(struct step *step, int peer, const struct frame *request);

/* record.c: the file that tells the service, now or after a restart, how the step ended. */
int open_record(const struct spec *spec);
void write_record(int record, const struct step *step);
