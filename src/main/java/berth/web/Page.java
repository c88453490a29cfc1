package berth.web;

import berth.view.Html;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What goes inside the frame. In the browser, each element of it that has an id and {@code data-live} follows the
 * server's, for as long as the page has any.
 *
 * @param section null for a page that is in none
 * @param assets the names of the style sheets and scripts that it needs beside the portal's own
 */
public record Page(String title, @Nullable Section section, Html body, List<String> assets) {
    public Page {
        assets = List.copyOf(assets);
    }

    public Page(String title, @Nullable Section section, Html body, String... assets) {
        this(title, section, body, List.of(assets));
    }
}
