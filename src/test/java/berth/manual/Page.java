package berth.manual;

import berth.Lab;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One Markdown file of the manual. Its name is its path in the project. */
record Page(String name, String text) {
    private static final Pattern BLOCK = Pattern.compile(
            "(?:as\\s`(?<file>[\\w.-]+)`:\n\n)?(?:^<!-- (?<comment>[^\n]*) -->\n)?^ *```(?<language>[^\n]*)\n(?<body>.*?)^ *```$",
            Pattern.DOTALL | Pattern.MULTILINE);
    private static final Pattern LINK = Pattern.compile("]\\(([^)\\s]+)\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");
    private static final Pattern CODE_SPAN = Pattern.compile("``.*?``|`([^`]+)`");

    /**
     * A fenced block.
     *
     * @param comment the one on the line above it, or empty
     * @param file the name that the reader is told to save it as
     */
    record Block(String place, String language, String body, String comment, Optional<String> file) {}

    static List<Page> all() {
        try (Stream<Path> docs = Files.walk(Lab.PROJECT.resolve("docs"))) {
            Stream<String> names = docs.map(file -> Lab.PROJECT.relativize(file).toString())
                    .filter(name -> name.endsWith(".md"))
                    .sorted();
            return Stream.concat(names, Stream.of("README.md", "CONTRIBUTING.md", "examples/README.md"))
                    .map(Page::read)
                    .toList();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    static Page read(String name) {
        try {
            return new Page(name, Files.readString(Lab.PROJECT.resolve(name)));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    List<Block> blocks() {
        return BLOCK.matcher(text)
                .results()
                .map(block -> new Block(
                        name + ":"
                                + text.substring(0, block.start("body")).lines().count(),
                        block.group("language"),
                        block.group("body"),
                        Optional.ofNullable(block.group("comment")).orElse(""),
                        Optional.ofNullable(block.group("file"))))
                .toList();
    }

    List<Block> blocksIn(String language) {
        return blocks().stream()
                .filter(block -> block.language().equals(language))
                .toList();
    }

    /** Those within the project, each as a path in it and perhaps an anchor after "#". */
    List<String> links() {
        return LINK.matcher(prose())
                .results()
                .map(link -> link.group(1))
                .filter(target -> !target.contains("://"))
                .map(target -> target.startsWith("#")
                        ? name + target
                        : Path.of(name).resolveSibling(target).normalize().toString())
                .toList();
    }

    /** As GitHub makes them from the headings. */
    List<String> anchors() {
        return HEADING.matcher(prose())
                .results()
                .map(heading -> heading.group(1)
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    List<String> codeSpans() {
        return CODE_SPAN
                .matcher(prose())
                .results()
                .flatMap(span -> Optional.ofNullable(span.group(1)).stream())
                .toList();
    }

    private String prose() {
        return BLOCK.matcher(text).replaceAll("");
    }
}
