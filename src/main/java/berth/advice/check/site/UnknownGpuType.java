package berth.advice.check.site;

import static java.util.Objects.requireNonNullElse;

import berth.advice.check.Finding;
import berth.advice.check.Place;
import berth.model.Device;
import berth.model.Node;
import berth.model.Refusal;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

public final class UnknownGpuType implements SiteRule {
    @Override
    public String code() {
        return "unknown-gpu-type";
    }

    @Override
    public String manual() {
        return """
                The target has GPUs, and none of the type that the job names, so the job would be refused. Name a type that \
                `berth gpus` shows, or none to take any. `berth run --adapt` maps or drops another cluster's type.""";
    }

    @Override
    public boolean objectsTo(Attempt attempt) {
        String type = named(attempt);
        return !type.isEmpty() && attempt.site().hasDevices() && !attempt.hasGpuType(type);
    }

    @Override
    public List<String> suspects(Attempt attempt) {
        return GpuOption.options(attempt);
    }

    @Override
    public Stream<Remedy> remedies(Attempt attempt) {
        return Stream.concat(
                HardwareNames.meant(named(attempt), types(attempt.site().nodes()))
                        .map(near -> GpuOption.retyped(attempt, near))
                        .stream(),
                Stream.of(GpuOption.retyped(attempt, null).withPurpose("for any type")));
    }

    @Override
    public Finding describe(Attempt attempt, Place place) {
        List<String> types = types(attempt.site().nodes());
        return finding(place, "there is no GPU of type " + Phrases.quoted(named(attempt)) + " here")
                .note(types.isEmpty() ? "the GPUs here have no type" : "the target has " + Phrases.all(types))
                .note(Refusal.ADAPT);
    }

    public static List<String> types(List<Node> nodes) {
        return nodes.stream()
                .flatMap(node -> node.devices().stream())
                .map(Device::type)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    private static String named(Attempt attempt) {
        return requireNonNullElse(attempt.request().resources().gpuType(), "");
    }
}
