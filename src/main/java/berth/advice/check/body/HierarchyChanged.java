package berth.advice.check.body;

import static java.util.stream.Collectors.joining;

import berth.advice.check.Finding;
import berth.advice.check.Subject;
import berth.model.Device.Maker;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

final class HierarchyChanged implements BodyRule {
    private static final String HIERARCHY = "ZE_FLAT_DEVICE_HIERARCHY";

    @Override
    public String code() {
        return "hierarchy-changed";
    }

    @Override
    public String manual() {
        return """
                The script changes `ZE_FLAT_DEVICE_HIERARCHY` after the job's `ZE_AFFINITY_MASK` was made. The mask counts \
                cards under `COMPOSITE` and tiles otherwise, so the same numbers now name other devices. Choose the \
                hierarchy when you submit, with `--export`, and the mask is made to match.""";
    }

    @Override
    public Stream<Finding> check(Subject subject, Body body) {
        // Where a card has one tile, both ways of counting agree.
        boolean matters = JobShape.of(subject)
                .filter(job -> job.mayUse(Maker.INTEL) && job.devices().anyMatch(gpu -> gpu.tiles() > 1))
                .isPresent();
        if (!matters || body.touches(FixedMask.variableOf(Maker.INTEL))) {
            return Stream.empty();
        }
        boolean cards = countsCards(subject);
        return body.lastingSettings(HIERARCHY)
                .filter(setting -> setting.value()
                        .filter(value -> isComposite(value) != cards)
                        .isPresent())
                .map(setting -> report(subject, setting, cards));
    }

    /** Whether the job starts with a mask that counts cards. */
    static boolean countsCards(Subject subject) {
        List<String> exported = subject.options().list("export");
        boolean inherits = exported.isEmpty()
                || exported.contains(HIERARCHY)
                || exported.stream().anyMatch("ALL"::equalsIgnoreCase);
        return exported.stream()
                .filter(entry -> entry.startsWith(HIERARCHY + "="))
                .map(entry -> entry.substring(HIERARCHY.length() + 1))
                .findFirst()
                .or(() -> inherits ? subject.caller().variable(HIERARCHY) : Optional.empty())
                .filter(HierarchyChanged::isComposite)
                .isPresent();
    }

    private static boolean isComposite(String hierarchy) {
        return hierarchy.strip().equalsIgnoreCase("COMPOSITE");
    }

    private Finding report(Subject subject, Setting setting, boolean cards) {
        String wanted = HIERARCHY + "=" + setting.value().orElseThrow();
        String exported = Stream.concat(
                        subject.options().list("export").stream()
                                .filter(entry -> !entry.startsWith(HIERARCHY) && !entry.equalsIgnoreCase("NONE")),
                        Stream.of(wanted))
                .collect(joining(",", subject.lacks("export") ? "ALL," : "", ""));
        return finding(setting.span(), "this changes what the job's ZE_AFFINITY_MASK means")
                .note("the mask was made to count %s, and would be read as %s"
                        .formatted(cards ? "cards" : "tiles", cards ? "tiles" : "cards"))
                .help("choose the hierarchy when the job is submitted", subject.set("export", exported));
    }
}
