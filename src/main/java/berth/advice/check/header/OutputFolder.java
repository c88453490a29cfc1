package berth.advice.check.header;

import berth.advice.check.FileObstacles;
import berth.advice.check.Finding;
import berth.advice.check.Place;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import berth.advice.shell.Command;
import berth.advice.shell.Word;
import berth.model.PathNames;
import berth.model.Request;
import berth.model.Text;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

final class OutputFolder implements Rule {

    @Override
    public String code() {
        return "output-folder";
    }

    @Override
    public Severity severity() {
        return Severity.ERROR;
    }

    @Override
    public String manual() {
        return """
                The file for the job's output or errors cannot be opened, most often because its folder does not \
                exist. It is opened before the script starts, so a `mkdir` in the script is too late. This is a \
                warning if the job is held or waits for a time or another job, and on a real cluster, whose nodes \
                may have other folders and whose Slurm may make them.""";
    }

    @Override
    public Stream<Finding> check(Subject subject) {

        Request request = subject.request();
        Request.Streams streams = Objects.requireNonNull(request.streams());
        var obstacles = new FileObstacles(subject.host());
        if (subject.doubts("chdir") || obstacles.toFolder(request.folder()).isPresent()) {
            return Stream.empty();
        }
        var causes = new HashSet<String>();
        var findings = new ArrayList<Finding>();
        for (String name : List.of("output", "error")) {
            String pattern = name.equals("output") ? streams.output() : streams.error();
            if (!subject.doubts(name)
                    && (name.equals("output") || subject.option(name).isPresent())) {
                obstacles
                        .toOutput(pattern, request, FileFindings.user(subject))
                        .filter(obstacle -> causes.add(obstacle.cause()))
                        .ifPresent(
                                obstacle -> findings.add(explained(obstacle, subject.placeOf(name, "chdir"), subject)));
            }
        }
        return findings.stream();
    }

    private Finding explained(FileObstacles.Obstacle obstacle, Place place, Subject subject) {
        Finding finding = FileFindings.of(this, place, obstacle, subject);
        return mkdirOf(PathNames.nameOf(obstacle.missingFolder()), subject)
                .map(mkdir ->
                        finding.note("the mkdir on line " + subject.lines().numberAt(mkdir.start())
                                + " is too late: the file is opened before the script starts"))
                .orElse(finding);
    }

    /** The script's first mkdir of a path that has a folder of this name in it. */
    private static Optional<Command> mkdirOf(String name, Subject subject) {
        Predicate<Word> hasName =
                path -> Text.words(Span.of(path).in(subject.text()).replaceAll("[\"']", ""), '/')
                        .contains(name);
        return subject.body().stream()
                .flatMap(body -> body.named("mkdir").stream())
                .filter(mkdir -> mkdir.arguments().stream().anyMatch(hasName))
                .findFirst();
    }
}
