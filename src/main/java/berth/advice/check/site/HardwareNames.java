package berth.advice.check.site;

import berth.model.Spelling;
import berth.model.Text;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Matches the name of a GPU type or a feature with those that the target has. */
public final class HardwareNames {
    /** Such as "v100", "mi250x" or "3090". A word like "gpu" says nothing. */
    private static final Pattern MODEL = Pattern.compile("[a-z]+\\d+[a-z]*|\\d{4}");

    private HardwareNames() {}

    /** "Tesla_V100" and "v100-32g" are both "v100". */
    public static Optional<String> sameModel(String name, List<String> known) {
        List<String> models =
                words(name).stream().filter(MODEL.asMatchPredicate()).toList();
        return known.stream()
                .filter(name::equalsIgnoreCase)
                .findFirst()
                .or(() -> known.stream()
                        .filter(other -> words(other).stream().anyMatch(models::contains))
                        .min(Comparator.comparingInt(String::length)));
    }

    /** The same model, or else what the name is a typo of. "h100" is no typo of "a100", nor "cc9.0" of "cc8.0". */
    static Optional<String> meant(String name, List<String> known) {
        return sameModel(name, known)
                .or(() -> Spelling.nearest(name, known)
                        .filter(near -> digits(near).equals(digits(name)) && !near.matches("[a-z]{1,2}\\d.*")));
    }

    private static List<String> words(String name) {
        return Text.words(name.toLowerCase(Locale.ROOT).replace('-', '_'), '_');
    }

    private static String digits(String name) {
        return name.replaceAll("\\D", "");
    }
}
