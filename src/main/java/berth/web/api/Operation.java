package berth.web.api;

import berth.model.Text;
import berth.view.JsonOutput;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One route of the API.
 *
 * @param id what a generated client calls it
 * @param path below {@link Api#ROOT}
 * @param body the record that the request holds, if any
 */
record Operation<T extends Record>(
        String id,
        HandlerType method,
        String path,
        String summary,
        List<Parameter<?>> parameters,
        @Nullable Class<? extends Record> body,
        Class<T> answer,
        Function<Context, T> handler) {
    static <T extends Record> Operation<T> get(
            String id, String path, Class<T> answer, Function<Context, T> handler, String summary) {
        return new Operation<>(id, HandlerType.GET, path, summary, List.of(), null, answer, handler);
    }

    static <T extends Record> Operation<T> post(
            String id, String path, Class<T> answer, Function<Context, T> handler, String summary) {
        return new Operation<>(id, HandlerType.POST, path, summary, List.of(), null, answer, handler);
    }

    Operation<T> taking(Parameter<?>... all) {
        return new Operation<>(id, method, path, summary, List.of(all), body, answer, handler);
    }

    Operation<T> reading(Class<? extends Record> type) {
        return new Operation<>(id, method, path, summary, parameters, type, answer, handler);
    }

    /** What it would not heed is refused, so that a misspelt filter does not pass for a match. */
    String answerTo(Context request) {
        List<String> known = parameters.stream()
                .filter(parameter -> parameter.place() == Parameter.Place.QUERY)
                .map(Parameter::name)
                .toList();
        request.queryParamMap().forEach((name, values) -> {
            if (!known.contains(name)) {
                throw Failure.badRequest("there is no parameter " + Text.shownWord(name) + "; this route takes "
                        + (known.isEmpty() ? "none" : String.join(", ", known)));
            }
            if (values.isEmpty()) {
                throw Failure.badRequest(name + " has a % that starts no escape; write that as %25");
            }
        });
        if (body == null && !request.body().strip().matches("(\\{\\s*})?")) {
            throw Failure.badRequest("this route takes no body");
        }
        return JsonOutput.of(handler.apply(request));
    }
}
