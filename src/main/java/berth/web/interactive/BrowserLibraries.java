package berth.web.interactive;

import berth.model.Problem;
import berth.os.Release;
import berth.web.NotFound;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** xterm.js and noVNC, which scripts/browser-libraries puts in the release. */
final class BrowserLibraries {
    static final String ABSENT = "this berth was built without npm, so it cannot show terminals or desktops; "
            + "install npm, and run `scripts/build` again";

    private static final Pattern NAME = Pattern.compile("([\\w-]+/)+[\\w-]+\\.(css|m?js)");

    private BrowserLibraries() {}

    static void addTo(RoutesConfig routes) {
        routes.get("/libraries/<name>", BrowserLibraries::send);
    }

    static boolean canShow(SessionKind kind) {
        return kind == SessionKind.JUPYTERLAB || Files.isDirectory(folder());
    }

    static void requireFor(SessionKind kind) {
        if (!canShow(kind)) {
            throw new Problem(ABSENT);
        }
    }

    private static void send(Context request) throws IOException {
        String name = request.pathParam("name");
        if (!NAME.matcher(name).matches() || !Files.isRegularFile(folder().resolve(name))) {
            throw new NotFound("the portal has no such file");
        }
        request.contentType((name.endsWith(".css") ? "text/css" : "text/javascript") + "; charset=utf-8")
                .header("Cache-Control", "private, max-age=86400")
                .result(Files.readAllBytes(folder().resolve(name)));
    }

    private static Path folder() {
        return Release.current().lib().resolve("browser");
    }
}
