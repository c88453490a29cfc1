package berth.cli.top;

import berth.device.Quantities;
import java.util.List;

/** What each key does to the scene. */
final class Controls {
    private static final List<Integer> ZOOMS = List.of(1, 5, 30, 300);
    private static final int FAR = 1 << 30;

    private Controls() {}

    static Scene press(Scene before, Key key, Area whole) {
        Scene scene = before.withRemark(null);
        if (scene.toCancel() != null) {
            return scene.withToCancel(null);
        }
        return switch (key) {
            case QUIT, BACK -> scene.withPage(new Page.Main());
            case HELP -> toggled(scene, new Page.Help(0));
            case DEVICES -> toggled(scene, new Page.AllDevices(0));
            case ZOOM_IN -> zoomed(scene, -1);
            case ZOOM_OUT -> zoomed(scene, 1);
            default -> onPage(scene, key, WholeScreen.body(whole));
        };
    }

    private static Scene onPage(Scene scene, Key key, Area body) {
        int lines = lines(key, body.height());
        return switch (scene.page()) {
            case Page.Main _ ->
                switch (key) {
                    case LOG ->
                        scene.selection()
                                .map(job -> scene.withPage(Page.Log.of(job, false)))
                                .orElse(scene);
                    case CANCEL -> scene.withToCancel(scene.selection().orElse(null));
                    default -> scene.selecting((long) scene.selectedIndex() + lines);
                };
            case Page.AllDevices(int first) ->
                scene.withPage(new Page.AllDevices(
                        scrolled(first, lines, DeviceTables.furthestScroll(scene.devices(), body))));
            case Page.Help(int first) ->
                scene.withPage(new Page.Help(scrolled(first, lines, HelpPage.furthestScroll(body))));
            case Page.Log log ->
                key == Key.CANCEL
                        ? scene.withToCancel(log.job().status().state().isFinal() ? null : log.job())
                        : scene.withPage(inLog(log, key, body));
        };
    }

    private static Page.Log inLog(Page.Log log, Key key, Area body) {
        int height = LogPage.textHeight(body);
        int stride = Math.max(1, body.width() / 2);
        return switch (key) {
            case ERRORS -> log.hasTwoFiles() ? Page.Log.of(log.job(), !log.errors()) : log;
            case LEFT -> log.withLeft(Math.max(0, log.left() - stride));
            case RIGHT -> LogPage.runsOffTheEdge(log, body) ? log.withLeft(log.left() + stride) : log;
            default -> log.scrolled(lines(key, height), height);
        };
    }

    private static int lines(Key key, int height) {
        return switch (key) {
            case UP -> -1;
            case DOWN -> 1;
            case PAGE_UP -> -Math.max(1, height - 1);
            case PAGE_DOWN -> Math.max(1, height - 1);
            case FIRST -> -FAR;
            case LAST -> FAR;
            default -> 0;
        };
    }

    private static int scrolled(int first, int lines, int last) {
        return Math.clamp(Math.min(first, last) + lines, 0, last);
    }

    private static Scene toggled(Scene scene, Page page) {
        return scene.withPage(scene.page().getClass() == page.getClass() ? new Page.Main() : page);
    }

    private static Scene zoomed(Scene scene, int levels) {
        Scene next = scene.withZoom(ZOOMS.get(Math.clamp(ZOOMS.indexOf(scene.zoom()) + levels, 0, ZOOMS.size() - 1)));
        return next.withRemark("graphs show the peak of every " + Quantities.duration(next.step()));
    }
}
