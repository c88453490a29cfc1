package berth.dialect.control;

import berth.dialect.Call;
import berth.dialect.UnprefixedProblem;
import berth.model.Forbidden;
import berth.model.Node;
import berth.model.Problem;
import berth.model.Text;
import berth.model.Upkeep;
import berth.slurm.Denial;
import berth.slurm.HostList;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** {@code scontrol update NodeName=...}: takes nodes out of service, and puts them back. */
record NodeUpdate(Call call) {
    private static final String STATES = "dra[in] do[wn] res[ume] id[le] und[rain]";
    private static final String UNSUPPORTED_STATES =
            "fail future noresp power_down power_down_asap power_down_force power_up cancel_reboot";

    void apply(List<Assignment> assignments) {
        String list = "";
        String state = "";
        String reason = "";
        for (Assignment each : assignments) {
            switch (each.operator() == Assignment.Operator.SET
                    ? Keyword.among("nod[ename] s[tate] re[ason]", each.key())
                    : "") {
                case "nodename" -> list = each.value();
                case "state" -> state = state(each);
                case "reason" ->
                    reason = each.value().replaceFirst("(?s)^\"(.*)\"$", "$1").strip();
                default ->
                    throw each.unsupported(
                            "berth can change a node's State and Reason; for the rest, edit the site file and run `scontrol reconfigure`");
            }
        }
        if (state.isEmpty() && reason.isEmpty()) {
            throw new UnprefixedProblem(Assignment.NO_CHANGES);
        }
        List<String> nodes = nodes(list);
        try {
            switch (state) {
                case "drain", "down" -> drain(nodes, state.equals("down"), reason);
                case "resume", "idle", "undrain" -> resume(nodes, state);
                default -> explain(nodes, reason);
            }
        } catch (Forbidden forbidden) {
            throw failed(Denial.USER, forbidden.getMessage());
        }
    }

    /** A node that is down stays so when it is drained. */
    private void drain(List<String> nodes, boolean down, String reason) {
        if (reason.isEmpty()) {
            throw new UnprefixedProblem("You must specify a reason when DOWNING or DRAINING a node. Request denied");
        }
        call.engine().changeUpkeep(call.actor(), snapshot -> {
            Set<String> wereDown = drained(snapshot.upkeep(), Upkeep.Drain::down);
            return snapshot.upkeep()
                    .drained(nodes.stream()
                            .map(node -> new Upkeep.Drain(
                                    node, down || wereDown.contains(node), reason, call.user(), snapshot.taken()))
                            .toList());
        });
    }

    /** As on Slurm, RESUME does what it can and then complains of any node that was in service. */
    private void resume(List<String> nodes, String state) {
        var inService = new ArrayList<>(nodes);
        call.engine().changeUpkeep(call.actor(), snapshot -> {
            Set<String> out = drained(snapshot.upkeep(), drain -> !drain.down() || !state.equals("undrain"));
            inService.removeIf(out::contains);
            return snapshot.upkeep()
                    .resumed(nodes.stream().filter(out::contains).toList());
        });
        if (state.equals("resume") && !inService.isEmpty()) {
            throw failed("Invalid node state specified", "already in service: " + HostList.fold(inService));
        }
    }

    private void explain(List<String> nodes, String reason) {
        call.engine().changeUpkeep(call.actor(), snapshot -> {
            if (!drained(snapshot.upkeep(), _ -> true).containsAll(nodes)) {
                throw new Problem("only a node that is drained or down has a reason; add State=DRAIN");
            }
            Set<String> named = Set.copyOf(nodes);
            return snapshot.upkeep()
                    .drained(snapshot.upkeep().drains().stream()
                            .filter(drain -> named.contains(drain.node()))
                            .map(drain -> new Upkeep.Drain(
                                    drain.node(), drain.down(), drain.silent(), reason, call.user(), snapshot.taken()))
                            .toList());
        });
    }

    private static Set<String> drained(Upkeep upkeep, Predicate<Upkeep.Drain> which) {
        return upkeep.drains().stream().filter(which).map(Upkeep.Drain::node).collect(Collectors.toSet());
    }

    private List<String> nodes(String list) {
        List<String> all = call.engine().site().nodes().stream().map(Node::name).toList();
        List<String> named = list.equalsIgnoreCase("ALL")
                ? all
                : HostList.expand(list).stream().distinct().toList();
        Set<String> known = Set.copyOf(all);
        List<String> unknown =
                named.stream().filter(name -> !known.contains(name)).toList();
        if (!unknown.isEmpty()) {
            throw failed(
                    Denial.NODE_NAME,
                    "this site has no " + Text.printable(HostList.fold(unknown)) + ", so nothing was changed");
        }
        return named;
    }

    private static String state(Assignment assignment) {
        String state = Keyword.among(STATES, assignment.value());
        if (!Keyword.among(UNSUPPORTED_STATES, assignment.value()).isEmpty()) {
            throw new Problem("berth does not support " + assignment.text()
                    + "; a node can be set to DRAIN, DOWN, RESUME or UNDRAIN");
        }
        if (state.isEmpty()) {
            throw new UnprefixedProblem("""
                    Invalid input: %s
                    Request aborted
                    Valid states are: NoResp DRAIN FAIL FUTURE RESUME POWER_DOWN POWER_UP UNDRAIN
                    Not all states are valid given a node's prior state
                    scontrol: berth has DRAIN, DOWN, RESUME and UNDRAIN""".formatted(assignment.text()));
        }
        return state;
    }

    private static UnprefixedProblem failed(String reason, String explanation) {
        return new UnprefixedProblem("slurm_update error: " + reason + "\nscontrol: " + explanation);
    }
}
