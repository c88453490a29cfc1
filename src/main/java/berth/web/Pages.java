package berth.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import berth.engine.Futures;
import berth.engine.Layout;
import berth.model.Problem;
import berth.view.Html;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends pages, in the frame that all of them share. */
public final class Pages {
    private static final List<String> ASSETS = List.of("sheet.css", "portal.css", "portal.js");

    private static final Duration PATIENCE_FOR_A_PART = Duration.ofMillis(40);

    /** What the frame says of the target. It does not change, so a page never waits for it twice. */
    private record Banner(String name, boolean simulated) {}

    private final CachedTarget target;
    private final String targetName;
    private final Queue<Html> notices = new ConcurrentLinkedQueue<>();
    private volatile @Nullable Banner banner;

    /** {@code targetName} is as the user named it. */
    Pages(CachedTarget target, String targetName) {
        this.target = target;
        this.targetName = targetName;
    }

    /** Whether only the live parts of the page will be used. */
    public static boolean isRefresh(Context request) {
        return request.header("Berth-Refresh") != null;
    }

    /**
     * An element for content that may take long. If it does, the page goes without it, and the browser asks again at once.
     * A problem is shown in its place.
     */
    public static Html slow(Context request, String id, boolean live, Supplier<Html> content) {
        CompletableFuture<Html> made = Futures.inBackground(() -> {
            try {
                return content.get();
            } catch (Problem problem) {
                return Widgets.notice(Widgets.Tone.WARN, problem.getMessage());
            }
        });
        if (!isRefresh(request) && !Futures.endsWithin(made, PATIENCE_FOR_A_PART)) {
            return Html.of(
                    "<div id=\"%s\" class=\"stack\" data-live aria-busy=\"true\"><p class=\"loading\">Loading…</p></div>",
                    id);
        }
        return Html.of("<div id=\"%s\" class=\"stack\"%s>%s</div>", id, live ? " data-live" : "", Futures.join(made));
    }

    /** At the top of the next page that is opened. */
    public void tell(Widgets.Tone tone, String message) {
        notices.add(Widgets.notice(tone, message));
    }

    public void send(Context request, Page page) {
        Banner known = banner();
        sendPart(
                request,
                Html.of(
                        """
                        <!DOCTYPE html>
                        <html lang="en">
                        <head>
                        <meta charset="utf-8">
                        <meta name="viewport" content="width=device-width, initial-scale=1">
                        <title>%s · %s · berth</title>
                        <link rel="icon" href="/assets/icon.svg">
                        %s</head>
                        <body>
                        <a class="skip" href="#content">Skip to the content</a>
                        %s%s
                        <p id="stale" class="strip bad" role="alert" hidden></p>
                        <main id="content">%s
                        %s</main>
                        <dialog id="confirm" aria-labelledby="question"><form method="dialog"><p id="question"></p>
                        <div class="buttons"><button value="" autofocus>Go back</button>\
                        <button value="yes" class="danger solid"></button></div></form></dialog>
                        </body>
                        </html>
                        """,
                        page.title(),
                        known.name + (known.simulated ? " (rehearsal)" : ""),
                        Html.each(
                                Stream.concat(ASSETS.stream(), page.assets().stream())
                                        .toList(),
                                Pages::link),
                        bar(page, known),
                        Html.when(known.simulated, Pages::rehearsal),
                        Html.when(!isRefresh(request), this::notices),
                        page.body()));
    }

    /** With no frame, for a script to put in its place. */
    public static void sendPart(Context request, Html part) {
        request.contentType("text/html; charset=utf-8").result(part.toString().getBytes(UTF_8));
    }

    void sendProblem(Context request, HttpStatus status, String title, String message) {
        boolean isRepeatable = request.req().getMethod().equals("GET");
        Html body = Html.of(
                """
                <div class="empty problem"%s><h1>%s</h1><div id="problem">%s</div>\
                <div class="buttons">%s%s</div></div>""",
                Html.when(isRepeatable && status == HttpStatus.SERVICE_UNAVAILABLE, () -> Html.of(" data-retry")),
                title,
                Widgets.paragraphs(message),
                Html.when(
                        isRepeatable && status.isServerError(),
                        () -> Html.of("<a class=\"button primary\" href=\"\">Try again</a>")),
                Html.when(
                        !request.path().equals("/"),
                        () -> Html.of("<a class=\"button\" href=\"/\">Go to the overview</a>")));
        send(request.status(status), new Page(title, null, body));
    }

    private Html bar(Page page, Banner known) {
        return Html.of(
                """
                <header class="bar"><a class="brand" href="/"><img src="/assets/icon.svg" alt="">berth</a>
                <nav aria-label="Sections">%s</nav>
                <p class="place"><span>%s on</span> <b>%s</b></p></header>
                """,
                Html.each(
                        List.of(Section.values()),
                        section -> Html.of(
                                "<a href=\"%s\" aria-current=\"%s\">%s</a>",
                                section.path, section == page.section() ? "page" : "false", section.title)),
                target.user(),
                known.name);
    }

    private static Html rehearsal() {
        return Html.of("""
                <p class="strip rehearsal"><b>Rehearsal</b> The nodes and GPUs are simulated. \
                Jobs are real processes on this machine.</p>""");
    }

    private static Html link(String asset) {
        return asset.endsWith(".css")
                ? Html.of("<link rel=\"stylesheet\" href=\"/assets/%s\">\n", asset)
                : Html.of("<script type=\"module\" src=\"/assets/%s\"></script>\n", asset);
    }

    private Html notices() {
        List<Html> due =
                Stream.generate(notices::poll).takeWhile(Objects::nonNull).toList();
        // They take the focus, so that after an action the keyboard goes on from here and not from the top.
        return Html.of(
                "<div class=\"notices\" role=\"status\"%s>%s</div>",
                Html.when(!due.isEmpty(), () -> Html.of(" tabindex=\"-1\" autofocus")), Html.all(due));
    }

    private Banner banner() {
        if (banner == null) {
            try {
                target.layout().map(Layout::site).ifPresent(site -> banner = new Banner(site.name(), site.simulated()));
            } catch (Problem _) {
                // The page itself says what is wrong.
            }
        }
        return requireNonNullElse(banner, new Banner(targetName, false));
    }
}
