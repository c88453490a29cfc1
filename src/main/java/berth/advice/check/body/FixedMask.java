package berth.advice.check.body;

import berth.model.Device.Maker;
import berth.model.Text;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A device mask that the script sets to fixed numbers. */
record FixedMask(Setting setting, Maker maker, List<Integer> numbers) {
    private static final Pattern NUMBERS = Pattern.compile("\\d{1,2}(\\.\\d)?(,\\d{1,2}(\\.\\d)?){0,127}");

    static Stream<FixedMask> in(Body body) {
        return Stream.of(Maker.values())
                .flatMap(maker -> body.lastingSettings(variableOf(maker))
                        .flatMap(setting -> setting
                                .value()
                                .filter(NUMBERS.asMatchPredicate())
                                .map(value -> new FixedMask(setting, maker, numbers(value)))
                                .stream()));
    }

    String variable() {
        return variableOf(maker);
    }

    /** HIP's own variable is no such mask: it counts within what ROCr's leaves. */
    static String variableOf(Maker maker) {
        return switch (maker) {
            case NVIDIA -> "CUDA_VISIBLE_DEVICES";
            case INTEL -> "ZE_AFFINITY_MASK";
            case AMD -> "ROCR_VISIBLE_DEVICES";
            case GAUDI -> "HABANA_VISIBLE_MODULES";
        };
    }

    /** Of "1.0", a tile, only the card counts. */
    private static List<Integer> numbers(String value) {
        return Text.split(value, ',').stream()
                .map(entry -> Integer.valueOf(Text.split(entry, '.').getFirst()))
                .distinct()
                .toList();
    }
}
