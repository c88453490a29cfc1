package berth.cli.top;

import berth.device.Metric;
import berth.device.Quantities;
import berth.engine.Overview;
import berth.engine.Survey;
import berth.model.Text;
import berth.view.text.Row;
import berth.view.text.Tint;
import berth.view.text.Widths;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The whole screen, from the scene and the size alone: a line of totals, a page, and a line of keys. */
record WholeScreen(Scene scene, Area area) {
    /** From this height on there is a blank line under the totals. */
    private static final int ROOMY = 20;

    /** From this width on the totals are given in full. */
    private static final int WIDE = 72;

    private static final DateTimeFormatter CLOCK = DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT);

    static Area body(Area whole) {
        return whole.withHeight(whole.height() - (whole.height() >= ROOMY ? 3 : 2));
    }

    /** Exactly as many rows as the area is high, and none wider than it. */
    List<Row> draw() {
        Area body = body(area);
        var rows = new ArrayList<>(
                area.withHeight(area.height() - body.height() - 1).filledWith(List.of(header())));
        rows.addAll(body.filledWith(page(body)));
        rows.add(footer());
        return area.filledWith(rows);
    }

    /** For printing once: no graphs and no keys, and as long as it takes. */
    List<Row> drawStill() {
        var rows = new ArrayList<>(List.of(area.phrases(totals()), Row.BLANK));
        rows.addAll(new MainPage(scene, area).drawStill());
        return area.withHeight(rows.size()).filledWith(rows);
    }

    private List<Row> page(Area body) {
        return switch (scene.page()) {
            case Page.Main _ -> new MainPage(scene, body).draw();
            case Page.AllDevices _ when scene.devices().isEmpty() -> List.of(Row.of("No GPUs.", Tint.DIM));
            case Page.AllDevices(int first) ->
                new DevicePanels(scene, body).draw().orElseGet(() -> new DeviceTables(scene, body).from(first));
            case Page.Help(int first) -> HelpPage.draw(first, body);
            case Page.Log log -> new LogPage(log, scene.zone(), body).draw();
        };
    }

    private Row header() {
        if (scene.trouble() != null) {
            return Row.of(scene.trouble(), Tint.YELLOW);
        }
        Row totals = area.phrases(totals());
        Row clock = scene.overview() == null
                ? Row.BLANK
                : Row.of(CLOCK.format(scene.overview().taken().atZone(scene.zone())), Tint.DIM);
        return totals.width() + 2 + clock.width() > area.width() ? totals : totals.endingIn(clock, area.screen());
    }

    private List<Row> totals() {
        var totals = new ArrayList<Row>();
        totals.add(scene.survey() == null ? Row.of("looking for GPUs", Tint.DIM) : deviceTotals());
        Overview overview = scene.overview();
        if (overview != null) {
            totals.add(Row.of(overview.runningCount() + " running", Tint.PLAIN));
            totals.add(Row.of(overview.waitingCount() + " waiting", Tint.PLAIN));
        }
        // A MIG instance would count its whole card's power again.
        DeviceFacts.sum(
                        scene.devices().stream()
                                .filter(device -> device.card().parent() == null)
                                .toList(),
                        Metric.POWER)
                .ifPresent(watts -> totals.add(Row.of(Quantities.watts(watts), Tint.PLAIN)));
        if (!scene.simulated()) {
            DeviceFacts.soleModel(scene.devices()).ifPresent(model -> totals.add(Row.of(model, Tint.DIM)));
        }
        return totals;
    }

    private Row deviceTotals() {
        List<Survey.Entry> devices = scene.devices();
        String noun = scene.simulated() ? "simulated GPU" : "GPU";
        // On a cluster, GPUs are known only from jobs' samples.
        boolean unread = scene.jobs().stream().anyMatch(job -> job.size().gpus() > 0);
        String none = unread ? "no GPU readings" : "no GPUs";
        Row count = Row.of(devices.isEmpty() ? none : Text.count(devices.size(), noun), Tint.BOLD);
        if (scene.scope() != null) {
            return count.and(" in job " + scene.scope(), Tint.BOLD);
        }
        if (devices.isEmpty() || area.width() < WIDE) {
            return count;
        }
        long out = devices.stream()
                .filter(device -> DeviceFacts.outage(device).isPresent())
                .count();
        return count.and(": " + devices.stream().filter(DeviceFacts::isFree).count() + " free", Tint.PLAIN)
                .and(out == 0 ? "" : ", ", Tint.PLAIN)
                .and(out == 0 ? "" : out + " out of service", Tint.YELLOW);
    }

    private Row footer() {
        Overview.Entry job = scene.toCancel();
        if (job != null) {
            return question(job);
        }
        return scene.remark() != null ? Row.of(scene.remark(), Tint.PLAIN) : keys();
    }

    /** The name is cut first, so that the number and the keys stay. */
    private Row question(Overview.Entry job) {
        Row end = Row.of(area.width() < WIDE ? "? y/n" : "? y to cancel it, any other key to keep it", Tint.BOLD);
        return Row.of("Cancel job %s %s (%s)".formatted(job.status().name(), job.name(), job.user()), Tint.BOLD)
                .clippedTo(area.withWidth(area.width() - end.width()).screen())
                .and(end)
                .highlight();
    }

    private Row keys() {
        String arrows = area.sign("↑↓", "j/k");
        var keys = new ArrayList<String>();
        switch (scene.page()) {
            case Page.Main _ -> {
                keys.addAll(List.of("q quit", "? help"));
                if (scene.selected() != null) {
                    keys.addAll(List.of("Enter log", "c cancel", arrows + " select"));
                }
                if (!scene.devices().isEmpty()) {
                    keys.addAll(scene.simulated() ? List.of("d devices") : List.of("d devices", "-/+ zoom"));
                }
            }
            case Page.Log log -> {
                keys.addAll(List.of("q back", arrows + " scroll", log.first() == null ? "c cancel" : "End follow"));
                if (log.hasTwoFiles()) {
                    keys.add(log.errors() ? "e output" : "e errors");
                }
            }
            case Page.AllDevices _, Page.Help _ -> keys.addAll(List.of("q back", arrows + " scroll"));
        }
        Row row = Row.BLANK;
        for (String key : keys) {
            int space = key.indexOf(' ');
            if (row.width() + Widths.of(key) <= area.width()) {
                row = row.and(key.substring(0, space), Tint.BOLD).and(key.substring(space) + "  ", Tint.DIM);
            }
        }
        return row;
    }
}
