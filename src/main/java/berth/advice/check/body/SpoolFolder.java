package berth.advice.check.body;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import berth.advice.shell.Assignment;
import berth.advice.shell.Command;
import berth.advice.shell.Word;
import java.util.regex.Pattern;
import java.util.stream.Stream;

final class SpoolFolder implements BodyRule {
    private static final String SELF = "\"?\\$(0|BASH_SOURCE|\\{(0|BASH_SOURCE(\\[0])?(:-\\$0)?)})\"?";
    private static final String REAL_SELF = "\"?\\$\\( *(readlink +-[fem]|realpath) +(-- +)?" + SELF + " *\\)\"?";
    private static final String DIRNAME = " *dirname +(-- +)?(" + SELF + "|" + REAL_SELF + ") *";
    private static final Pattern OWN_FOLDER =
            Pattern.compile("\\$\\(" + DIRNAME + "\\)|`" + DIRNAME + "`|\\$\\{(0|BASH_SOURCE(\\[0])?)%/\\*}");
    /** Signs that the script knows, and has another way for when it is a job. */
    private static final Pattern HAS_A_WAY_FOR_JOBS =
            Pattern.compile("scontrol +show +job|SLURM_SUBMIT_DIR:?-|-[nzv] +\"?\\$?\\{?SLURM_(JOB_?ID|SUBMIT_DIR)");

    @Override
    public String code() {
        return "spool-folder";
    }

    @Override
    public String manual() {
        return """
                The script looks for files beside itself, with `dirname "$0"` or `BASH_SOURCE`. A job runs a copy of the \
                script from a spool folder, where there are none. Start from `$SLURM_SUBMIT_DIR`, the folder that the job \
                was submitted from.""";
    }

    @Override
    public Stream<Finding> check(Subject subject, Body body) {
        if (body.mentions(HAS_A_WAY_FOR_JOBS)) {
            return Stream.empty();
        }
        return body.script().commands().stream()
                .filter(Command::certain)
                .flatMap(command -> Stream.concat(
                        command.words().stream(), command.assignments().stream().map(Assignment::value)))
                .flatMap(word -> uses(word, subject.text()))
                .map(span -> finding(span, "this is a spool folder, not the script's")
                        .note("a job runs a copy of its script")
                        .help(
                                "start from the folder that the job is submitted from",
                                Fix.replace(span, replacement(subject, span))));
    }

    private static Stream<Span> uses(Word word, String text) {
        return word.parts().stream()
                .flatMap(part -> part instanceof Word.Computed(String source)
                                && OWN_FOLDER.matcher(source).matches()
                        ? Stream.of(source)
                        : Stream.empty())
                .limit(1)
                .map(source -> {
                    int start = text.indexOf(source, word.start());
                    return new Span(start, start + source.length());
                });
    }

    /** The way from there to the script is in its name, as in "jobs/train.sh". */
    private static String replacement(Subject subject, Span span) {
        String name = subject.name().replaceFirst("^(\\./)+", "");
        String folder = name.matches("[\\w.-][\\w./-]*/[^/]+") ? "/" + name.substring(0, name.lastIndexOf('/')) : "";
        boolean needsBraces = folder.isEmpty()
                && span.end() < subject.text().length()
                && Character.isJavaIdentifierPart(subject.text().charAt(span.end()));
        return (needsBraces ? "${SLURM_SUBMIT_DIR}" : "$SLURM_SUBMIT_DIR") + folder;
    }
}
