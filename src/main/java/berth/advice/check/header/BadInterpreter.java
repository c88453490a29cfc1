package berth.advice.check.header;

import berth.advice.check.FileObstacles;
import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Lines.Line;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import berth.advice.check.Subject;
import berth.model.Problem;
import berth.model.Program;
import berth.model.Spelling;
import berth.slurm.option.BatchScript;
import berth.slurm.option.Export;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

final class BadInterpreter implements Rule {

    @Override
    public String code() {
        return "bad-interpreter";
    }

    @Override
    public Severity severity() {
        return Severity.ERROR;
    }

    @Override
    public String manual() {
        return """
                The program that the `#!` line names does not exist or cannot be run. On a real cluster this is a \
                warning, since the compute nodes may have it.""";
    }

    @Override
    public Stream<Finding> check(Subject subject) {

        if (!subject.text().startsWith("#!") || subject.doubts("export", "export-file")) {
            return Stream.empty();
        }
        var script = new BatchScript(subject.name(), subject.text());
        var program = new Program(
                subject.text(),
                List.of(),
                environment(subject),
                subject.request().folder(),
                0,
                List.of());
        Line line = subject.lines().number(1);
        return new FileObstacles(subject.host())
                .toInterpreter(script, program).stream().map(obstacle -> {
                    Finding finding = FileFindings.of(this, line.span(), obstacle, subject);
                    return likely(script, subject)
                            .map(path -> finding.help(
                                    "did you mean " + path + "?",
                                    Fix.replace(line.span(), line.text().replaceFirst("(?<=^#!)\\h*\\S+", path))))
                            .orElse(finding);
                });
    }

    private static Map<String, String> environment(Subject subject) {
        try {
            return Export.forScript(subject.options(), subject.caller(), subject.host()::read);
        } catch (Problem leftToTheEngine) {
            return subject.caller().environment();
        }
    }

    private static Optional<String> likely(BatchScript script, Subject subject) {
        return script.interpreter().stream()
                .findFirst()
                .flatMap(typed -> Spelling.nearest(typed, List.of("/bin/bash", "/bin/sh", "/usr/bin/env"))
                        .filter(path -> !path.equals(typed)))
                .filter(path -> subject.host().inspect(path).executable());
    }
}
