package berth.device.nvidia;

import berth.model.Device;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What jobs call a model. */
final class ModelNames {
    private static final Pattern CHIP = Pattern.compile("(?<=^|_)[a-z]+\\d+[a-z]*(?=_|$)");
    private static final Pattern SERIES = Pattern.compile("^[a-z_]*\\d+[a-z]*(_(ti|super|ada)(?=_|$))*");

    private ModelNames() {}

    /** "NVIDIA A100-SXM4-40GB" is "a100_sxm4_40gb". */
    static String type(String name) {
        return Device.typeOf(name).replaceFirst("^nvidia_", "");
    }

    /** "Tesla V100-SXM2-16GB" is "v100", and "NVIDIA GeForce RTX 3080 Ti" is "rtx3080ti". */
    static String shortName(String name) {
        String words = type(name).replaceFirst("^(geforce|tesla|quadro)_", "");
        return Stream.of(CHIP, SERIES)
                .flatMap(pattern -> pattern.matcher(words).results())
                .findFirst()
                .map(found -> found.group())
                .orElse(words)
                .replace("_", "");
    }
}
