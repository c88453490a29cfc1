package berth.cli.top;

import berth.view.text.Row;
import berth.view.text.Tint;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** The devices, and under them the lists, which share what room is left. */
record MainPage(Scene scene, Area area) {
    /** From this height on there is room for the survey's notes beside its devices. */
    private static final int ROOMY = 16;

    /** Blank lines part the lists only while each can have this many rows. */
    private static final int FAIR_HEIGHT = 4;

    /** More than this are summed by model when they are printed once. */
    private static final int MOST_DEVICES_PRINTED = 64;

    private static final int MOST_NOTES = 2;

    /** The devices have one of two heights, so that the graphs mostly keep their shape as jobs come and go. */
    List<Row> draw() {
        Area usual = area.withHeight(area.height() * 5 / 8);
        Area tall = area.withHeight(area.height() * 3 / 4);
        int wanted = listings().stream()
                .mapToInt(listing -> 1 + listing.fullHeight())
                .sum();
        return with(new DevicePanels(scene, tall.height() + wanted <= area.height() ? tall : usual)
                .draw()
                .or(new DevicePanels(scene, tall)::draw)
                .orElseGet(new DeviceTables(scene, usual)::draw));
    }

    List<Row> drawStill() {
        return with(new DeviceTables(scene, area.withHeight(MOST_DEVICES_PRINTED + 1)).draw());
    }

    private List<Row> with(List<Row> devices) {
        var rows = new ArrayList<>(devices);
        if (scene.survey() != null && (devices.isEmpty() || area.height() >= ROOMY)) {
            scene.survey().notes().stream().limit(MOST_NOTES).forEach(note -> rows.add(Row.of(note, Tint.YELLOW)));
        }
        List<Listing<?>> listings = listings();
        int spaced = listings.stream()
                .mapToInt(listing -> 1 + Math.min(listing.fullHeight(), FAIR_HEIGHT))
                .sum();
        int gap = rows.size() + spaced <= area.height() ? 1 : 0;
        int[] heights = share(listings, area.height() - rows.size() + (rows.isEmpty() ? gap : 0), gap);
        for (int i = 0; i < heights.length; i++) {
            if (heights[i] > 0) {
                rows.addAll(Collections.nCopies(rows.isEmpty() ? 0 : gap, Row.BLANK));
                rows.addAll(listings.get(i).draw(area.withHeight(heights[i])));
            }
        }
        if (scene.overview() != null && scene.overview().jobs().isEmpty()) {
            rows.addAll(Collections.nCopies(rows.isEmpty() ? 0 : gap, Row.BLANK));
            rows.add(Row.of("No jobs. `berth run SCRIPT` starts one.", Tint.DIM));
        }
        return rows;
    }

    private List<Listing<?>> listings() {
        var listings = new ArrayList<Listing<?>>();
        if (scene.overview() != null) {
            var jobs = new JobListings(scene, scene.overview());
            listings.addAll(List.of(jobs.running(), jobs.waiting()));
        }
        var devices = new DeviceListings(scene.devices());
        listings.addAll(List.of(devices.notices(), devices.outsiders()));
        listings.removeIf(listing -> listing.items().isEmpty());
        return listings;
    }

    /** Each gets its least while there is room, the one with the selection first, and then a line at a time. */
    private static int[] share(List<Listing<?>> listings, int room, int gap) {
        int[] heights = new int[listings.size()];
        int left = room;
        for (Listing<?> listing : listings.stream()
                .sorted(Comparator.comparing(listing -> listing.selected() < 0))
                .toList()) {
            if (left >= gap + Listing.LEAST_HEIGHT) {
                heights[listings.indexOf(listing)] = Listing.LEAST_HEIGHT;
                left -= gap + Listing.LEAST_HEIGHT;
            }
        }
        for (int before = -1; left != before; ) {
            before = left;
            for (int i = 0; i < heights.length && left > 0; i++) {
                if (heights[i] > 0 && heights[i] < listings.get(i).fullHeight()) {
                    heights[i]++;
                    left--;
                }
            }
        }
        return heights;
    }
}
