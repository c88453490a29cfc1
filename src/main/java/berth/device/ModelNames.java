package berth.device;

import berth.model.Device;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What jobs call NVIDIA's and AMD's models. */
public final class ModelNames {
    private static final Pattern CHIP = Pattern.compile("(?<=^|_)[a-z]+\\d+[a-z]*(?=_|$)");
    private static final Pattern SERIES = Pattern.compile("^[a-z_]*\\d+[a-z]*(_(ti|super|ada|xtx?|gre)(?=_|$))*");

    private ModelNames() {}

    /** "NVIDIA A100-SXM4-40GB" is "a100_sxm4_40gb". */
    public static String type(String name) {
        return Device.typeOf(name).replaceFirst("^(nvidia|amd)_", "");
    }

    /** "Tesla V100-SXM2-16GB" is "v100", and "AMD Radeon RX 7900 XTX" is "rx7900xtx". */
    public static String shortName(String name) {
        String words = type(name).replaceFirst("^(geforce|tesla|quadro|radeon)_", "");
        return Stream.of(CHIP, SERIES)
                .flatMap(pattern -> pattern.matcher(words).results())
                .findFirst()
                .map(found -> found.group())
                .orElse(words)
                .replace("_", "");
    }
}
