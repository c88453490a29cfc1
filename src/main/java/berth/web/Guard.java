package berth.web;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import berth.model.Text;
import berth.web.api.Failure;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpCookie;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/**
 * Stands before all routing, so that no route, WebSocket or unknown path can be reached without the token. A browser
 * has it in a cookie, under the secret host's name only. A program sends it as a bearer, under a loopback name too.
 */
final class Guard extends Handler.Wrapper {
    private static final String COOKIE = "berth-token";
    private static final String PARAMETER = "token=";
    private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S+)");
    private static final Set<String> LOOPBACK = Set.of("localhost", "127.0.0.1", "[::1]");

    /** A route may replace any of them. The referrer would carry the host's name to another server. */
    private static final Map<String, String> HEADERS = Map.of(
            "Content-Security-Policy", Server.CONTENT_POLICY,
            "Referrer-Policy", "same-origin",
            "X-Content-Type-Options", "nosniff",
            "Cross-Origin-Opener-Policy", "same-origin",
            "Cross-Origin-Resource-Policy", "same-origin",
            "Cache-Control", "no-store");

    private final Access access;

    Guard(Access access) {
        this.access = access;
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws Exception {
        HEADERS.forEach(response.getHeaders()::put);
        HttpFields headers = request.getHeaders();
        String authority = requireNonNullElse(headers.get(HttpHeader.HOST), "");
        String host = hostOf(authority);
        String origin = headers.get(HttpHeader.ORIGIN);
        if (!access.isHost(host) && !LOOPBACK.contains(host)) {
            return refuse(
                    HttpStatus.FORBIDDEN_403, "this portal does not go by that name", request, response, callback);
        }
        if ((origin != null && !origin.equalsIgnoreCase("http://" + authority)) || isEmbeddedElsewhere(headers)) {
            return refuse(
                    HttpStatus.FORBIDDEN_403, "another site's page sent this request", request, response, callback);
        }
        if (hasBearer(headers)) {
            return super.handle(request, response, callback);
        }
        if (access.isHost(host) && isReading(request) && hasParameter(request)) {
            return letIn(request, response, callback);
        }
        if (!access.isHost(host) || !hasCookie(request)) {
            response.getHeaders().put(HttpHeader.WWW_AUTHENTICATE, "Bearer");
            return refuse(HttpStatus.UNAUTHORIZED_401, "the token is missing or wrong", request, response, callback);
        }
        if (origin == null && !isReading(request)) {
            return refuse(
                    HttpStatus.FORBIDDEN_403,
                    "the request does not say which page sent it",
                    request,
                    response,
                    callback);
        }
        return super.handle(request, response, callback);
    }

    /** The port is left aside, since a tunnel may have another at its near end. */
    static String hostOf(String authority) {
        return authority.replaceFirst(":\\d+$", "");
    }

    private static boolean isReading(Request request) {
        return request.getMethod().matches("GET|HEAD") && !request.getHeaders().contains(HttpHeader.UPGRADE);
    }

    /** Another site may link to a page, and no more. */
    private static boolean isEmbeddedElsewhere(HttpFields headers) {
        return requireNonNullElse(headers.get("Sec-Fetch-Site"), "").matches("cross-site|same-site")
                && !"document".equals(headers.get("Sec-Fetch-Dest"));
    }

    private boolean hasBearer(HttpFields headers) {
        Matcher bearer = BEARER.matcher(requireNonNullElse(headers.get(HttpHeader.AUTHORIZATION), ""));
        return bearer.matches() && access.isToken(bearer.group(1));
    }

    private boolean hasCookie(Request request) {
        return Request.getCookies(request).stream()
                .anyMatch(cookie -> cookie.getName().equals(COOKIE) && access.isToken(cookie.getValue()));
    }

    private boolean hasParameter(Request request) {
        return parameters(request)
                .anyMatch(each -> each.startsWith(PARAMETER) && access.isToken(each.substring(PARAMETER.length())));
    }

    private static Stream<String> parameters(Request request) {
        return Text.words(requireNonNullElse(request.getHttpURI().getQuery(), ""), '&').stream();
    }

    /** To the same page, so that the token leaves the address bar. */
    private boolean letIn(Request request, Response response, Callback callback) {
        Response.addCookie(
                response,
                HttpCookie.build(COOKIE, access.token())
                        .path("/")
                        .httpOnly(true)
                        .sameSite(HttpCookie.SameSite.LAX)
                        .build());
        String query =
                parameters(request).filter(each -> !each.startsWith(PARAMETER)).collect(joining("&"));
        String path = request.getHttpURI().getPath().replaceFirst("^[/\\\\]*", "/");
        response.setStatus(HttpStatus.SEE_OTHER_303);
        response.getHeaders().put(HttpHeader.LOCATION, path + (query.isEmpty() ? "" : "?" + query));
        callback.succeeded();
        return true;
    }

    private static boolean refuse(int status, String cause, Request request, Response response, Callback callback) {
        response.setStatus(status);
        if (requireNonNullElse(request.getHttpURI().getPath(), "").startsWith("/api/")) {
            response.getHeaders().put(HttpHeader.CONTENT_TYPE, "application/json");
            Content.Sink.write(response, true, Failure.refusal(status, cause), callback);
            return true;
        }
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, "text/plain; charset=utf-8");
        String text = "berth: " + cause
                + ".\nOpen the whole address that `berth portal` printed. Each start prints a new one.\n";
        Content.Sink.write(response, true, text, callback);
        return true;
    }
}
