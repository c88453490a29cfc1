#include "shepherd.h"

#include <stdlib.h>

static struct frame next(int fd, const char *kind, size_t least_fields) {
    struct frame frame;
    if (!frame_read(fd, &frame) || !frame_is(&frame, kind, least_fields)) die("the launch spec lacks \"%s\"", kind);
    return frame;
}

static struct node_spec read_node(int fd) {
    const char *name = next(fd, "node", 1).fields[0];
    return (struct node_spec){name, next(fd, "environment", 0).fields};
}

static struct task_spec read_task(int fd, const struct node_spec *nodes) {
    char **fields = next(fd, "task", 2).fields;
    struct task_spec task = {.node = &nodes[atoi(fields[0])], .has_terminal = atoi(fields[1])};
    task.arguments = next(fd, "arguments", 1).fields;
    task.variables = next(fd, "environment", 0).fields;
    task.cpus = next(fd, "cpus", 0).fields;
    char **memory = next(fd, "memory", 2).fields;
    task.domains_are_strict = atoi(memory[0]);
    task.domains_are_needed = atoi(memory[1]);
    task.domains = memory + 2;
    task.report = next(fd, "report", 0).fields;
    return task;
}

static struct counter read_counter(int fd) {
    char **fields = next(fd, "counter", 4).fields;
    return (struct counter){fields[0], fields[1], fields[2], fields[3]};
}

struct spec read_spec(int fd) {
    struct spec spec = {0};
    struct frame launch = next(fd, "launch", 5);
    char **fields = launch.fields;
    if (!equal(fields[0], PROTOCOL_VERSION)) die("cannot read a launch spec of version %s", fields[0]);
    spec.record_path = fields[1];
    spec.service_starter = fields[2];
    size_t node_count = atoi(fields[3]);
    spec.task_count = atoi(fields[4]);
    if (launch.count > 5) spec.mark = atoll(fields[5]);

    struct frame script = next(fd, "script", 0);
    if (script.count >= 2) {
        spec.script_path = script.fields[0];
        spec.script = script.fields[1];
        spec.script_size = script.sizes[1];
    }
    struct frame ids = next(fd, "owner", 0), hard_limits = next(fd, "hard-limits", 0);
    spec.owner = read_owner(&ids, &hard_limits);
    spec.environment = next(fd, "environment", 0).fields;
    spec.limits = next(fd, "limits", 0).fields;

    fields = next(fd, "process", 4).fields;
    spec.folder = fields[0];
    spec.umask = atoi(fields[1]);
    spec.pid_variable = fields[2];
    spec.hosts_file = fields[3];

    fields = next(fd, "streams", 4).fields;
    for (int i = 0; i < 3; i++) spec.stream_paths[i] = fields[i];
    spec.appends = atoi(fields[3]);

    fields = next(fd, "endings", 6).fields;
    spec.kill_wait_ms = atoll(fields[0]);
    spec.straggler_wait_ms = atoll(fields[1]);
    spec.attach_wait_ms = atoll(fields[2]);
    spec.first_exit_wait_ms = atoll(fields[3]);
    spec.ends_on_bad_exit = atoi(fields[4]);
    spec.ends_on_first_interrupt = atoi(fields[5]);

    fields = next(fd, "notices", 2).fields;
    spec.cancel_notice = fields[0];
    spec.timeout_notice = fields[1];

    struct frame world = next(fd, "world", 0);
    if (world.count >= 2) {
        spec.world_name = world.fields[0];
        spec.process_mapping = world.fields[1];
    }

    spec.clock = next(fd, "clock", 4);
    fields = next(fd, "cgroups", 2).fields;
    spec.cgroup_folder = fields[0];
    spec.fork_limit = fields[1];
    spec.cgroup_entrances = fields + 2;
    spec.memory_kills = read_counter(fd);
    spec.refused_forks = read_counter(fd);

    struct node_spec *nodes = resize(NULL, node_count * sizeof *nodes);
    for (size_t i = 0; i < node_count; i++) nodes[i] = read_node(fd);
    spec.tasks = resize(NULL, spec.task_count * sizeof *spec.tasks);
    for (size_t i = 0; i < spec.task_count; i++) spec.tasks[i] = read_task(fd, nodes);
    return spec;
}
