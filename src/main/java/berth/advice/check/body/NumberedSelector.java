package berth.advice.check.body;

import berth.advice.check.Finding;
import berth.advice.check.Subject;
import berth.model.Device.Maker;
import berth.model.Text;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

final class NumberedSelector implements BodyRule {
    private static final Pattern NUMBERED = Pattern.compile("(level_zero|\\*):([\\d,.*]*\\d[\\d,.*]*)");

    @Override
    public String code() {
        return "numbered-selector";
    }

    @Override
    public String manual() {
        return """
                `ONEAPI_DEVICE_SELECTOR` picks devices by number. It filters what the job's `ZE_AFFINITY_MASK` leaves, \
                counted again from zero, so its numbers are not the node's: it hides some of the job's devices, or names \
                ones that are not there. Use `level_zero:gpu`, and let the request choose.""";
    }

    @Override
    public Stream<Finding> check(Subject subject, Body body) {
        List<Setting> settings = body.lastingSettings("ONEAPI_DEVICE_SELECTOR").toList();
        // Several of them share the job's devices out among its programs.
        if (settings.size() != 1 || body.touches(FixedMask.variableOf(Maker.INTEL))) {
            return Stream.empty();
        }
        Setting setting = settings.getFirst();
        Matcher numbered = NUMBERED.matcher(
                setting.value().filter(value -> value.length() < 200).orElse(""));
        return JobShape.of(subject).stream()
                .filter(job ->
                        job.mayUse(Maker.INTEL) && numbered.matches() && !keepsAll(subject, job, numbered.group(2)))
                .map(_ -> finding(setting.span(), "ONEAPI_DEVICE_SELECTOR filters the job's devices a second time")
                        .note("its numbers count from zero within ZE_AFFINITY_MASK, and are not the node's")
                        .help("take every GPU that the job has", setting.changedTo("level_zero:gpu")));
    }

    private static boolean keepsAll(Subject subject, JobShape job, String numbers) {
        List<String> named = Text.split(numbers, ',');
        boolean fromZero = IntStream.range(0, named.size()).allMatch(i -> named.contains(String.valueOf(i)));
        int tiles = HierarchyChanged.countsCards(subject) ? 1 : job.mostTiles(subject.text());
        return fromZero
                && job.gpusPerNode()
                        .map(gpus -> named.size() == (long) gpus * tiles || (!job.placed() && named.size() == gpus))
                        .orElse(true);
    }
}
