package berth.device.amd;

import berth.device.PrintedValues;
import berth.device.Tool;
import berth.model.Text;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The JSON of AMD's commands, in which "N/A" may stand for any value or section. */
final class SmiJson {
    private static final JsonMapper MAPPER = new JsonMapper();
    private static final Pattern START = Pattern.compile("(?m)^(\\{|\\[\\s*[{\\]])");

    private SmiJson() {}

    /** Warnings may come before and after the JSON, and the status is not 0 if any one value was missing. */
    static JsonNode run(Tool tool, String... arguments) throws Source.Failure {
        try {
            Tool.Output output = tool.run(arguments);
            Matcher start = START.matcher(output.out());
            if (!start.find()) {
                throw new Source.Failure(tool.says(output.complaint()));
            }
            return MAPPER.reader()
                    .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readTree(output.out().substring(start.start()));
        } catch (Tool.Failure failure) {
            throw new Source.Failure(failure.getMessage());
        } catch (JacksonException broken) {
            throw new Source.Failure(
                    tool.name() + "'s JSON cannot be read: " + Text.printable(broken.getOriginalMessage()));
        }
    }

    /** A value that is bare, or is in an object with its unit. */
    static Optional<String> text(JsonNode node) {
        JsonNode value = node.isObject() ? node.path("value") : node;
        return value.isString() || value.isNumber() ? PrintedValues.text(value.asString()) : Optional.empty();
    }

    static Optional<Double> number(JsonNode node) {
        JsonNode value = node.isObject() ? node.path("value") : node;
        return value.isNumber() ? Optional.of(value.doubleValue()) : text(value).flatMap(PrintedValues::number);
    }

    /** Their MB is 2^20 bytes. */
    static Optional<Double> bytes(JsonNode node) {
        String unit =
                text(node.isObject() ? node.path("unit") : node).orElse("").replaceAll("[^A-Z]", "");
        int power = Math.max(0, List.of("B", "KB", "MB", "GB").indexOf(unit));
        return number(node).map(size -> Math.scalb(size, 10 * power));
    }
}
