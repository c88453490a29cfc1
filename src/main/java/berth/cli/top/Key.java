package berth.cli.top;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a key asks for. */
enum Key {
    UP("k", "\033[A", "\033OA"),
    DOWN("j", "\033[B", "\033OB"),
    RIGHT("\033[C", "\033OC"),
    LEFT("\033[D", "\033OD"),
    PAGE_UP("b", "\033[5~"),
    PAGE_DOWN(" ", "\033[6~"),
    FIRST("g", "\033[H", "\033OH", "\033[1~", "\033[7~"),
    LAST("G", "\033[F", "\033OF", "\033[4~", "\033[8~"),
    LOG("l", "\r", "\n"),
    ERRORS("e"),
    CANCEL("c"),
    YES("y", "Y"),
    DEVICES("d"),
    ZOOM_IN("+", "="),
    ZOOM_OUT("-"),
    HELP("?", "h", "\033OP", "\033[11~"),
    BACK("\033"),
    QUIT("q", "Q"),
    REDRAW("\014"),
    INTERRUPT("\003", "\034"),
    SUSPEND("\032"),
    OTHER;

    private static final Pattern ONE_KEY = Pattern.compile("(?s)\033\\[[0-?]*[ -/]*[@-~]|\033O.|.");

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> sequences;

    Key(String... sequences) {
        this.sequences = List.of(sequences);
    }

    /** A terminal sends a key's bytes together, so an escape that ends what was read is the Escape key. */
    static List<Key> in(byte[] typed) {
        return ONE_KEY.matcher(new String(typed, ISO_8859_1))
                .results()
                .map(found -> Stream.of(values())
                        .filter(key -> key.sequences.contains(found.group()))
                        .findFirst()
                        .orElse(OTHER))
                .toList();
    }
}
