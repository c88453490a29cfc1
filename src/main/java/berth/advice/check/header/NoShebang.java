package berth.advice.check.header;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Lines.Line;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

final class NoShebang implements Rule {

    /** Group 1 is the interpreter, with its arguments. */
    private static final Pattern SHEBANG = Pattern.compile("[\\h\\p{Cf}]*+#!\\h*+(/.*)");

    private static final Pattern MISTYPED =
            Pattern.compile("\\h*+(?:#\\h*+[!1]?|!#?)\\h*+(/(?:usr/)?bin/(?:env \\w++|[a-z]{0,3}sh\\b).*)");

    @Override
    public String code() {
        return "shebang";
    }

    @Override
    public Severity severity() {
        return Severity.ERROR;
    }

    @Override
    public String manual() {
        return """
                The first two characters must be `#!`, and then the path of an interpreter. A comment, a blank line \
                or a space before them makes `sbatch` refuse the script. `--fix` moves a `#!` line to the top, but \
                adds none, since it cannot know the language.""";
    }

    @Override
    public Stream<Finding> check(Subject subject) {

        if (subject.text().startsWith("#!")) {
            return Stream.empty();
        }
        Line first = subject.lines().number(1);
        Optional<Line> shebang = subject.header()
                .lines()
                .filter(line -> SHEBANG.matcher(line.text()).matches())
                .findFirst();
        if (shebang.isPresent()) {
            return Stream.of(misplaced(shebang.get(), subject));
        }
        Matcher mistyped = MISTYPED.matcher(first.text());
        if (mistyped.matches()) {
            return Stream.of(finding(first.span(0, mistyped.start(1)), "the first line must start with #!")
                    .withFix(Fix.replace(first.span(0, mistyped.start(1)), "#!").asSafe()));
        }
        return Stream.of(finding(Span.at(0), "the script has no #! line to name its interpreter")
                .help("for a shell script, add one", Fix.insert(0, "#!/bin/bash\n")));
    }

    private Finding misplaced(Line shebang, Subject subject) {
        int indent = shebang.text().indexOf("#!");
        if (shebang.number() == 1) {
            return finding(shebang.span(0, indent), "nothing may stand before the #!")
                    .help("delete it", Fix.replace(shebang.span(0, indent), "").asSafe());
        }
        boolean blank = subject.text().substring(0, shebang.start()).isBlank();
        Fix fix = blank
                ? Fix.replace(new Span(0, shebang.start() + indent), "")
                : Fix.insert(0, shebang.text().substring(indent) + "\n")
                        .and(Fix.replace(subject.lines().whole(shebang), ""));
        return finding(shebang.span(), (blank ? "a blank line" : "a comment") + " stands above the #! line")
                .withLabel("must be line 1")
                .help("move it to the top", fix.asSafe());
    }
}
