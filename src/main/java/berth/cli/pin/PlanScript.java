package berth.cli.pin;

import static java.util.stream.Collectors.joining;

import berth.model.CpuLists;
import berth.model.Problem;
import berth.model.Text;
import berth.pin.Cell;
import berth.pin.Launcher;
import berth.pin.Pinning;
import berth.pin.Seat;
import berth.pin.SimulatedNode;
import berth.pin.VisibleDevices;
import java.util.ArrayList;
import java.util.List;

/** The plan as a POSIX shell script. It cannot plan again, so it checks that the job has what the plan uses. */
record PlanScript(Pinning pinning, MemoryPolicy memory) {
    private static final String GUARD = """

            # The masks below are right only for a job that has these same devices.
            case ${%1$s-%2$s} in %3$s) ;; *) fail "the plan is for %1$s=%2$s, not $%1$s" ;; esac
            [ "${SLURM_GPUS_ON_NODE:-%4$d}" -ge %4$d ] || fail "the plan is for %4$d devices, not $SLURM_GPUS_ON_NODE"
            """;
    private static final String END = """
                *) fail "the plan has no local rank $rank" ;;
            esac
            export OMP_NUM_THREADS="${OMP_NUM_THREADS:-$threads}"

            # Simulated cores are never bound, and real ones only within those that this rank already has.
            [ -z "${%s-}" ] || exec "$@"
            if ! awk -v wanted="$cpus" '
                function each(list, add,    n, ranges, ends, last, cpu) {
                    for (n = split(list, ranges, ","); n > 0; n--) {
                        last = split(ranges[n], ends, "-")
                        for (cpu = ends[1] + 0; cpu <= ends[last] + 0; cpu++) if (add) has[cpu]; else if (!(cpu in has)) exit 1
                    }
                }
                /^Cpus_allowed_list/ { each($2, 1); each(wanted, 0) }' /proc/self/status; then
                echo "$0: local rank $rank was not given CPUs $cpus, and stays where its launcher put it" >&2
                exec "$@"
            fi
            if [ -n "$memory" ] && numactl %2$s="$memory" true 2>/dev/null; then
                set -- numactl %2$s="$memory" -- "$@"
            fi
            exec taskset -c "$cpus" "$@"
            """;

    String text() {
        if (pinning.places().size() < pinning.ranks()) {
            throw new Problem(
                    "the launcher has bound this rank, which cannot see the whole plan; run --shell from the job's script");
        }
        return heading() + guard() + "\n" + rank() + "case $rank in\n"
                + pinning.places().stream().map(this::branch).collect(joining())
                + END.formatted(SimulatedNode.VARIABLE, memory == MemoryPolicy.PREFER ? "--preferred" : "--membind");
    }

    private String heading() {
        var lines = new ArrayList<>(List.of(
                PlanText.title(pinning),
                "Made by berth pin --shell. Use: LAUNCHER ./THIS-SCRIPT PROGRAM [ARGUMENT...]"));
        lines.addAll(pinning.notes());
        lines.add("");
        lines.add("These still matter, and belong in the job's script:");
        pinning.mpiSettings()
                .forEach(each -> lines.add("  export " + each.name() + "=" + each.value() + "  # " + each.reason()));
        return lines.stream().map(line -> ("# " + line).strip() + "\n").collect(joining("", "#!/bin/sh\n", "")) + """

                fail() { echo "$0: $1" >&2; exit 125; }
                [ $# -gt 0 ] || fail "name a program"
                """;
    }

    private String guard() {
        if (pinning.own().masks().isEmpty()) {
            return "";
        }
        VisibleDevices sight = pinning.visible();
        // An inherited mask may hold anything after the entries that count.
        List<String> spellings = sight.spellings().stream()
                .map(mask -> mask.replaceAll("[^\\w,./-]", "?"))
                .toList();
        return GUARD.formatted(
                sight.variable(),
                spellings.getFirst(),
                String.join(" | ", spellings),
                sight.cells(Cell.Kind.DEVICE).size());
    }

    private static String rank() {
        String value = "0";
        for (Launcher launcher : List.of(Launcher.values()).reversed()) {
            value = "${" + launcher.rankVariable() + ":-" + value + "}";
        }
        return "rank=" + value + "\n";
    }

    private String branch(Pinning.Place place) {
        Seat seat = place.seat();
        String masks = place.masks().entrySet().stream()
                .map(mask -> " " + mask.getKey() + "=" + Text.shellQuoted(mask.getValue()))
                .collect(joining());
        return "    %d) cpus=%s memory=%s threads=%d%s ;;\n"
                .formatted(
                        seat.rank(),
                        CpuLists.format(seat.cpus()),
                        CpuLists.format(memory.domains(seat)),
                        place.threads(),
                        masks.isEmpty() ? "" : "; export" + masks);
    }
}
