package berth.fuzz;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The inputs in src/test/resources/fuzz/NAME.txt, one to a line: good ones, and after the line "# findings" each that
 * once broke berth. «U+000A» is that character, and «ab×500» is "ab" 500 times.
 */
record Corpus(List<String> seeds, List<String> findings) {
    private static final Pattern ESCAPE = Pattern.compile("«U\\+(\\p{XDigit}{4})»");
    private static final Pattern REPEAT = Pattern.compile("«([^«]+?)×(\\d+)»", Pattern.DOTALL);

    static Corpus named(String name) {
        try {
            List<String> lines = Files.readAllLines(Path.of("src/test/resources/fuzz", name + ".txt"));
            int divide = lines.contains("# findings") ? lines.indexOf("# findings") : lines.size();
            return new Corpus(
                    lines.stream().limit(divide).map(Corpus::read).toList(),
                    lines.stream().skip(divide + 1).map(Corpus::read).toList());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    Stream<String> all() {
        return Stream.concat(seeds.stream(), findings.stream());
    }

    /** As a line of such a file. */
    static String written(String input) {
        var line = new StringBuilder();
        for (int at = 0; at < input.length(); ) {
            int period = 1;
            while (period <= 12 && times(input, at, period) < 20) {
                period++;
            }
            int times = period > 12 ? 1 : times(input, at, period);
            String piece = escaped(input.substring(at, at + (times == 1 ? 1 : period)));
            line.append(times == 1 ? piece : "«" + piece + "×" + times + "»");
            at += times == 1 ? 1 : times * period;
        }
        return line.toString();
    }

    private static int times(String input, int at, int period) {
        int times = 1;
        while (input.regionMatches(at, input, at + times * period, period)) {
            times++;
        }
        return times;
    }

    private static String escaped(String text) {
        var escaped = new StringBuilder();
        text.chars()
                .forEach(each -> escaped.append(each < ' ' || each > '~' ? "«U+%04X»".formatted(each) : (char) each));
        return escaped.toString();
    }

    private static String read(String line) {
        String plain =
                ESCAPE.matcher(line).replaceAll(escape -> String.valueOf((char) Integer.parseInt(escape.group(1), 16)));
        return REPEAT.matcher(plain)
                .replaceAll(
                        repeat -> Matcher.quoteReplacement(repeat.group(1).repeat(Integer.parseInt(repeat.group(2)))));
    }
}
