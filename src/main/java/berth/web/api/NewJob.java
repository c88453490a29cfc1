package berth.web.api;

import static java.util.Objects.requireNonNullElse;

import berth.engine.Recipe;
import berth.model.Text;
import berth.slurm.option.Arguments;
import berth.slurm.option.BatchScript;
import berth.slurm.option.JobOptions;
import berth.slurm.option.LenientOptions;
import berth.web.CachedTarget;
import berth.web.api.Failure.Kind;
import berth.web.jobs.ProposedJob;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * The body of a submit or a check.
 *
 * @param name stands for the script's file
 * @param options sbatch's
 * @param folder from the one in which the portal was started
 */
record NewJob(
        String script,
        @Nullable String name,
        @Nullable List<String> options,
        @Nullable List<String> arguments,
        @Nullable String folder) {
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();
    private static final List<String> FIELDS = List.of("script", "name", "options", "arguments", "folder");
    private static final int MOST_WORDS = 1000;

    /** These say how the command behaves, and not what the job is. */
    private static final List<String> SBATCHS_OWN =
            List.of("wrap", "wait", "quiet", "verbose", "parsable", "test-only", "help", "usage", "version");

    static NewJob read(byte[] body) {
        JsonNode object = parse(body);
        for (String field : object.propertyNames()) {
            if (!FIELDS.contains(field)) {
                throw Failure.badRequest(
                        "there is no field " + Text.shownWord(field) + "; the fields are " + String.join(", ", FIELDS));
            }
        }
        if (!object.path("script").isString()) {
            throw Failure.badRequest(
                    "the body must be an object with the script's text: {\"script\": \"#!/bin/sh\\n…\"}");
        }
        String script = object.path("script").asString();
        if (Text.encode(script).length > BatchScript.LARGEST_BYTES) {
            throw new Failure(Kind.TOO_LARGE, "the script is larger than 4 MB; keep its data in a separate file");
        }
        return new NewJob(
                script,
                object.hasNonNull("name") ? word("name", object.path("name")) : null,
                words("options", object),
                words("arguments", object),
                object.hasNonNull("folder") ? word("folder", object.path("folder")) : null);
    }

    ProposedJob proposed(CachedTarget target) {
        var recipe = new Recipe(
                name == null || name.isBlank() ? "job.sh" : name,
                script,
                parsed(requireNonNullElse(options, List.of())).words(),
                requireNonNullElse(arguments, List.of()),
                target.venue().caller().absolute(requireNonNullElse(folder, ".")),
                List.of());
        return new ProposedJob(recipe, target).requireFolder();
    }

    private static Arguments parsed(List<String> options) {
        Arguments parsed = LenientOptions.ofCommandLine(JobOptions.SBATCH, options);
        if (!parsed.operands().isEmpty()) {
            throw Failure.badRequest(Text.shownWord(parsed.operands().getFirst())
                    + " is not an option; the script's own words go in arguments");
        }
        SBATCHS_OWN.stream().filter(parsed::has).findFirst().ifPresent(option -> {
            throw Failure.badRequest("--" + option + " has no meaning here; leave it out");
        });
        return parsed;
    }

    private static JsonNode parse(byte[] body) {
        try {
            return MAPPER.readTree(body);
        } catch (JacksonException malformed) {
            // After the cause, the parser tells of its own settings.
            String cause = malformed.getOriginalMessage().replaceFirst("(?s)(: | \\().*", "");
            throw Failure.badRequest("the body is not JSON: " + Text.printable(cause));
        }
    }

    private static @Nullable List<String> words(String field, JsonNode object) {
        if (!object.hasNonNull(field)) {
            return null;
        }
        JsonNode list = object.path(field);
        if (!list.isArray() || list.size() > MOST_WORDS) {
            throw Failure.badRequest(field + " must be a list of up to " + MOST_WORDS + " strings");
        }
        return list.valueStream().map(each -> word("each of " + field, each)).toList();
    }

    private static String word(String what, JsonNode value) {
        if (!value.isString() || value.asString().contains("\0")) {
            throw Failure.badRequest(what + " must be a string with no NUL character");
        }
        return value.asString();
    }
}
