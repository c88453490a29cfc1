#include "shepherd.h"

#include <stdlib.h>

static struct frame next(int fd, const char *kind, size_t least_fields) {
    struct frame frame;
    if (!frame_read(fd, &frame) || !frame_is(&frame, kind, least_fields)) die("the launch spec lacks \"%s\"", kind);
    return frame;
}

struct spec read_spec(int fd) {
    struct spec spec = {0};
    char **fields = next(fd, "launch", 3).fields;
    if (!equal(fields[0], PROTOCOL_VERSION)) die("cannot read a launch spec of version %s", fields[0]);
    spec.record_path = fields[1];
    spec.service_starter = fields[2];

    struct frame script = next(fd, "script", 0);
    if (script.count >= 2) {
        spec.script_path = script.fields[0];
        spec.script = script.fields[1];
        spec.script_size = script.sizes[1];
    }
    spec.arguments = next(fd, "arguments", 1).fields;
    spec.environment = next(fd, "environment", 0).fields;
    spec.limits = next(fd, "limits", 0).fields;
    spec.cpus = next(fd, "cpus", 0).fields;

    fields = next(fd, "process", 3).fields;
    spec.folder = fields[0];
    spec.umask = atoi(fields[1]);
    spec.pid_variable = fields[2];

    fields = next(fd, "streams", 3).fields;
    for (int i = 0; i < 3; i++) spec.stream_paths[i] = fields[i];

    fields = next(fd, "waits", 4).fields;
    spec.time_limit_ms = atoll(fields[0]);
    spec.kill_wait_ms = atoll(fields[1]);
    spec.straggler_wait_ms = atoll(fields[2]);
    spec.attach_wait_ms = atoll(fields[3]);

    fields = next(fd, "notices", 2).fields;
    spec.cancel_notice = fields[0];
    spec.timeout_notice = fields[1];
    return spec;
}
