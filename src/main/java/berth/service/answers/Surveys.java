package berth.service.answers;

import berth.embedded.EmbeddedEngine;
import berth.engine.DeviceOrder;
import berth.engine.Survey;
import berth.model.Actor;
import berth.model.Node;
import berth.model.Outage;
import berth.model.Problem;
import berth.model.Site;
import berth.model.Text;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Optional;

/** Tells of the embedded engine's devices, and drains them. */
public record Surveys(EmbeddedEngine engine, Actor actor) {
    public Survey take(Survey.Scope scope) {
        Instant asked = Instant.now();
        engine.devices().monitor().read(scope.metrics(), scope.fresh());
        return new Surveyor(engine.devices(), engine.holding(), asked).survey(scope.job());
    }

    /** Either every device of the order is changed, or none. */
    public boolean obey(DeviceOrder order) {
        String reason = order.reason();
        if (reason != null && reason.length() > DeviceOrder.LONGEST_REASON) {
            throw new Problem(
                    "the reason has " + reason.length() + " characters; shorten it to " + DeviceOrder.LONGEST_REASON);
        }
        engine.changeUpkeep(actor, snapshot -> {
            var outages = new ArrayList<>(snapshot.upkeep().outages());
            for (DeviceOrder.Target target : order.devices()) {
                Optional<Outage> earlier = outages.stream()
                        .filter(outage -> outage.cause() == Outage.Cause.DRAINED
                                && target.matches(outage.node(), outage.device()))
                        .findFirst();
                String node = earlier.map(Outage::node).orElseGet(() -> nodeOf(target, snapshot.site()));
                earlier.ifPresent(outages::remove);
                if (reason != null) {
                    Instant since = earlier.map(Outage::since).orElse(snapshot.taken());
                    outages.add(new Outage(node, target.device(), Outage.Cause.DRAINED, reason, since));
                }
            }
            return snapshot.upkeep().withOutages(outages);
        });
        return true;
    }

    private static String nodeOf(DeviceOrder.Target target, Site site) {
        return site.nodes().stream()
                .filter(node -> node.devices().stream().anyMatch(device -> target.matches(node.name(), device.id())))
                .map(Node::name)
                .findFirst()
                .orElseThrow(() -> new Problem("there is no device " + Text.printable(target.device())
                        + "; `berth device list -l` shows those that there are"));
    }
}
