package berth.fuzz;

import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Spoils good inputs in the ways that break parsers: odd characters, extreme numbers, and a piece said thousands of times. */
final class Mutator {
    /** The most that Linux lets one argument hold. */
    private static final int LONGEST = 128 << 10;

    private static final List<String> NUMBERS = List.of(
            ("0 1 -1 2 00 007 255 256 999 65535 65536 999999 1000000 4000000 999999999 2147483647 2147483648 -2147483648"
                            + " 4294967294 999999999999 9223372036854775807 99999999999999999999 1e9 0x7f 1.5 ٣")
                    .split(" "));
    private static final List<String> ODDITIES = List.of(
            " ",
            "\t",
            "\n",
            "\r\n",
            "\r",
            "\u001b[2J",
            "\uFEFF",
            "\u00A0",
            "é",
            "İ",
            "😀",
            "\uDCFF",
            "\u2028",
            "—",
            "--",
            "..");
    private static final String PUNCTUATION = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~";
    private static final Pattern NUMBER = Pattern.compile("\\d+");
    private static final Pattern WORD = Pattern.compile("\\w+|\\W");

    private final Random random;
    private final List<String> seeds;

    Mutator(long seed, List<String> seeds) {
        this.random = new Random(seed);
        this.seeds = seeds;
    }

    String next() {
        String text = any(seeds);
        do {
            text = mutate(text);
            text = text.substring(0, Math.min(text.length(), LONGEST));
        } while (random.nextInt(5) < 2);
        return text;
    }

    private String mutate(String text) {
        int from = random.nextInt(text.length() + 1);
        int to = Math.min(text.length(), from + 1 + random.nextInt(random.nextBoolean() ? 2 : 12));
        String before = text.substring(0, from);
        return switch (random.nextInt(12)) {
            case 0, 1, 2 -> replace(NUMBER, text, any(NUMBERS));
            case 3 -> before + PUNCTUATION.charAt(random.nextInt(PUNCTUATION.length())) + text.substring(from);
            case 4 -> before + any(ODDITIES) + text.substring(from);
            case 5 -> before + text.substring(to);
            case 6 -> before + text.substring(from, to).repeat(repetitions()) + text.substring(to);
            case 7 -> replace(WORD, text, random.nextBoolean() ? "" : any(NUMBERS));
            case 8 ->
                replace(
                        WORD,
                        text,
                        match(WORD, any(seeds)).map(MatchResult::group).orElse(""));
            case 9 -> before + tail(any(seeds));
            default -> text + " " + any(seeds);
        };
    }

    private int repetitions() {
        return random.nextInt(4) == 0 ? 20_000 : 2 + random.nextInt(40);
    }

    private String replace(Pattern pattern, String text, String with) {
        return match(pattern, text)
                .map(found -> text.substring(0, found.start()) + with + text.substring(found.end()))
                .orElse(text + with);
    }

    private Optional<MatchResult> match(Pattern pattern, String text) {
        List<MatchResult> all = pattern.matcher(text).results().limit(1000).toList();
        return all.isEmpty() ? Optional.empty() : Optional.of(any(all));
    }

    private String tail(String text) {
        return text.substring(random.nextInt(text.length() + 1));
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
