package berth.web.api;

import berth.engine.Unreachable;
import berth.model.Problem;
import berth.view.JsonOutput;
import berth.view.check.CheckJson;
import berth.web.NotFound;
import io.javalin.http.HttpStatus;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A request that came to nothing, and how a program is told so. */
public final class Failure extends Problem {
    enum Kind {
        BAD_REQUEST(HttpStatus.BAD_REQUEST, "A parameter, a header or the body is wrong."),
        UNAUTHORISED(HttpStatus.UNAUTHORIZED, "The token is missing or wrong."),
        FORBIDDEN(HttpStatus.FORBIDDEN, "The job is another user's, or the request's Host or Origin is foreign."),
        NOT_FOUND(HttpStatus.NOT_FOUND, "There is no such job, run, output or route."),
        WRONG_METHOD(HttpStatus.METHOD_NOT_ALLOWED, "The route takes another method."),
        CONFLICT(HttpStatus.CONFLICT, "The job's state does not allow it, or the key was used for another request."),
        TOO_LARGE(HttpStatus.CONTENT_TOO_LARGE, "The body or the script is past its limit."),
        REFUSED(HttpStatus.UNPROCESSABLE_CONTENT, "The request is well formed, but the target did not carry it out."),
        FAULT(HttpStatus.INTERNAL_SERVER_ERROR, "berth has a fault."),
        UNREACHABLE(HttpStatus.SERVICE_UNAVAILABLE, "The target does not answer. Try again later.");

        final HttpStatus status;
        final String meaning;

        Kind(HttpStatus status, String meaning) {
            this.status = status;
            this.meaning = meaning;
        }
    }

    /** {@code check} has the findings for which a job was refused. */
    record Json(String error, String message, @Nullable CheckJson check) {}

    private final Kind kind;
    private final transient @Nullable CheckJson check;

    Failure(Kind kind, String message, @Nullable CheckJson check) {
        super(message);
        this.kind = kind;
        this.check = check;
    }

    Failure(Kind kind, String message) {
        this(kind, message, null);
    }

    /** The body with which the guard turns a request away. */
    public static String refusal(int status, String cause) {
        Kind kind = Stream.of(Kind.values())
                .filter(each -> each.status.getCode() == status)
                .findFirst()
                .orElseThrow();
        return new Failure(kind, cause).body();
    }

    static Failure of(Problem problem) {
        return switch (problem) {
            case Failure failure -> failure;
            case NotFound _ -> new Failure(Kind.NOT_FOUND, problem.getMessage());
            case Unreachable _ -> new Failure(Kind.UNREACHABLE, problem.getMessage());
            default -> new Failure(Kind.REFUSED, problem.getMessage());
        };
    }

    static Failure badRequest(String message) {
        return new Failure(Kind.BAD_REQUEST, message);
    }

    HttpStatus status() {
        return kind.status;
    }

    String body() {
        return JsonOutput.of(new Json(Parameter.word(kind), getMessage(), check));
    }
}
