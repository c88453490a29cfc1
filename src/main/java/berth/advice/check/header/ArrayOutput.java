package berth.advice.check.header;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Given;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import berth.advice.check.Subject;
import berth.model.Request;
import berth.slurm.FilePattern;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

final class ArrayOutput implements Rule {

    @Override
    public String code() {
        return "array-output";
    }

    @Override
    public Severity severity() {
        return Severity.WARNING;
    }

    @Override
    public String manual() {
        return """
                The name of an array's output or error file has neither `%a` nor `%j`, so each task erases what the \
                others wrote. `%A` is the same for all of them. With `--open-mode=append` there is no finding.""";
    }

    @Override
    public Stream<Finding> check(Subject subject) {

        Request request = subject.request();
        Request.Streams streams = Objects.requireNonNull(request.streams());
        if (request.array() == null
                || request.array().indices().size() < 2
                || streams.append()
                || subject.doubts("open-mode")) {
            return Stream.empty();
        }
        List<Given> shared = Stream.of("output", "error")
                .filter(name -> !subject.doubts(name))
                .flatMap(name -> subject.option(name).stream())
                .filter(given -> isShared(given.value()))
                .toList();
        if (shared.isEmpty()) {
            return Stream.empty();
        }
        Fix fix = shared.stream()
                .map(given -> given.changedTo(withIndex(given.value())))
                .reduce(Fix::and)
                .orElseThrow();
        return Stream.of(finding(
                        shared.getFirst().place(),
                        "all " + request.array().indices().size()
                                + " tasks of the array write to one file, and erase each other's output")
                .help("put %a, the task's index, in the name", fix));
    }

    private static boolean isShared(String pattern) {
        boolean noFile = pattern.isEmpty() || pattern.equalsIgnoreCase("none") || pattern.matches("/dev/(null|std.*)");
        return !noFile && pathFor(pattern, 1).equals(pathFor(pattern, 2));
    }

    private static String pathFor(String pattern, int index) {
        return FilePattern.expand(
                pattern, new FilePattern.Fields("/", "", "", Integer.toString(index), "0", index, ""));
    }

    private static String withIndex(String pattern) {
        int dot = pattern.lastIndexOf('.');
        int end = dot > pattern.lastIndexOf('/') + 1 ? dot : pattern.length();
        return pattern.substring(0, end) + "_%a" + pattern.substring(end);
    }
}
