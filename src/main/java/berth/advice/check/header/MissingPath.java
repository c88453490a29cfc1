package berth.advice.check.header;

import berth.advice.check.FileObstacles;
import berth.advice.check.Finding;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import berth.advice.check.Subject;
import berth.model.Request;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

final class MissingPath implements Rule {

    @Override
    public String code() {
        return "missing-path";
    }

    @Override
    public Severity severity() {
        return Severity.ERROR;
    }

    @Override
    public String manual() {
        return """
                The folder that `--chdir` names cannot be entered, or the file that `--input` names does not exist. \
                This is a warning in the same cases as `output-folder`.""";
    }

    @Override
    public Stream<Finding> check(Subject subject) {

        Request request = subject.request();
        var obstacles = new FileObstacles(subject.host());
        if (subject.doubts("chdir")) {
            return Stream.empty();
        }
        Optional<Finding> folder = subject.option("chdir")
                .flatMap(given -> obstacles
                        .toFolder(request.folder())
                        .map(obstacle -> FileFindings.of(this, given.place(), obstacle, subject)));
        String input = Objects.requireNonNull(request.streams()).input();
        return folder
                .or(() -> obstacles
                        .toInput(input, request, FileFindings.user(subject))
                        .map(obstacle -> FileFindings.of(this, subject.placeOf("input"), obstacle, subject)))
                .stream();
    }
}
