package berth.web;

import berth.view.report.SheetMarkup;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.io.InputStream;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The style sheets, scripts and pictures, which are all in the jar. */
final class Assets {
    private static final Pattern NAME = Pattern.compile("[a-z-]+\\.(\\w+)");
    private static final Map<String, String> TYPES =
            Map.of("css", "text/css; charset=utf-8", "js", "text/javascript; charset=utf-8", "svg", "image/svg+xml");

    private Assets() {}

    static void addTo(RoutesConfig routes) {
        routes.get("/assets/{name}", Assets::send);
    }

    private static void send(Context request) {
        Matcher name = NAME.matcher(request.pathParam("name"));
        String type = name.matches() ? TYPES.get(name.group(1)) : null;
        InputStream content = type == null
                ? null
                : name.group().equals(SheetMarkup.STYLES)
                        ? SheetMarkup.class.getResourceAsStream(SheetMarkup.STYLES)
                        : Assets.class.getResourceAsStream(name.group());
        if (type == null || content == null) {
            throw new NotFound("the portal has no such file");
        }
        // Each start has another host's name, so no copy outlives the program that it came from.
        request.contentType(type)
                .header("Cache-Control", "private, max-age=86400")
                .result(content);
    }
}
