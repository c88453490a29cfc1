package berth.differential;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/**
 * One file of cases; the package's comment has the format.
 *
 * @param preamble the comments above the first "@@@"
 */
record CaseFile(Path path, String preamble, String setup, List<Case> cases) {
    private static final Path FOLDER = Lab.PROJECT.resolve("src/test/resources/differential");

    /** {@code $CASES} is "START_OF_FILE_NAME" or "START_OF_FILE_NAME:REGEX_IN_TITLE". */
    private static final String[] CHOICE = (System.getenv().getOrDefault("CASES", "") + ":").split(":", 2);

    static List<CaseFile> all() {
        return named("");
    }

    /** The files that {@code $CASES} asks for. */
    static List<CaseFile> chosen() {
        List<CaseFile> files = named(CHOICE[0]);
        assertThat(files)
                .as("files of cases whose names start with '%s'", CHOICE[0])
                .isNotEmpty();
        return files;
    }

    private static List<CaseFile> named(String start) {
        try (Stream<Path> files = Files.list(FOLDER)) {
            return files.filter(file -> file.getFileName().toString().startsWith(start)
                            && file.toString().endsWith(".cases"))
                    .sorted()
                    .map(CaseFile::read)
                    .toList();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static CaseFile read(Path path) {
        try {
            String[] parts = Files.readString(path).split("(?md)^@@@ ");
            List<Case> cases = Stream.of(parts).skip(1).map(Case::parse).toList();
            assertThat(cases)
                    .as("the titles in %s", path)
                    .extracting(Case::title)
                    .doesNotHaveDuplicates();
            return !cases.isEmpty() && cases.getFirst().title().equals("setup")
                    ? new CaseFile(path, parts[0], cases.getFirst().lines(), cases.subList(1, cases.size()))
                    : new CaseFile(path, parts[0], "", cases);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    String name() {
        return path.getFileName().toString();
    }

    /** The cases that {@code $CASES} asks for. */
    List<Case> chosenCases() {
        Pattern title = Pattern.compile(CHOICE[1].replaceFirst(":$", ""), Pattern.CASE_INSENSITIVE);
        return cases.stream().filter(each -> title.matcher(each.title()).find()).toList();
    }

    /** Slurm's answer, unless the case or the setup has changed since it was recorded. */
    Optional<Answer> recorded(Case which) {
        return which.slurm()
                .filter(recorded -> recorded.checksum().equals(checksum(which)))
                .map(Case.Recorded::answer);
    }

    String checksum(Case which) {
        var sum = new CRC32();
        sum.update((setup + which.lines()).getBytes(UTF_8));
        return "%08x".formatted(sum.getValue());
    }

    /** Changes one case in the file as it is now, so that edits made during a recording are kept. */
    void update(Case which, UnaryOperator<Case> change) {
        CaseFile now = read(path);
        String cases = now.cases.stream()
                .map(each -> each.title().equals(which.title()) ? change.apply(each) : each)
                .map(Case::text)
                .collect(joining("\n"));
        try {
            Files.writeString(
                    path, now.preamble + (now.setup.isEmpty() ? "" : "@@@ setup\n" + now.setup + "\n") + cases);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
