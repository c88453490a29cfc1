package berth.web.compose;

import static java.util.stream.Collectors.joining;

import berth.advice.check.Fix;
import berth.advice.check.Given;
import berth.advice.check.Lines;
import berth.advice.check.Subject;
import berth.model.Gpus;
import berth.model.Problem;
import berth.model.Resources;
import berth.model.Text;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rewrites a script's directives as the form is filled in, and leaves the rest of it as it was typed. */
record Edits(Subject subject) {
    static final String GPU_TYPE = "gpu-type";
    static final String GPU_COUNT = "gpu-count";

    private static final Set<String> PLAIN_OPTIONS =
            Set.of("job-name", "partition", "account", "nodes", "cpus-per-task", "time", "constraint");
    private static final String[] GPU_OPTIONS = {"gpus", "gpus-per-node", "gpus-per-task", "gres"};
    private static final Pattern MODULE_LINE = Pattern.compile("(?m)^(module|ml) .*(?<!\\\\)\n");

    /** The script after one field has been given this value. An empty one takes its directive out. */
    String after(String field, String value) {
        String line = value.replaceAll("\\p{Cntrl}", " ").strip();
        if (PLAIN_OPTIONS.contains(field)) {
            return with(field, line).subject.text();
        }
        return switch (field) {
            case "mem" ->
                (line.isEmpty() ? this : with("mem-per-cpu", "").with("mem-per-gpu", ""))
                        .with("mem", line)
                        .subject
                        .text();
            case GPU_TYPE ->
                withGpus(
                        line, gpus().map(gpus -> Integer.toString(gpus.count())).orElse("1"));
            case GPU_COUNT -> withGpus(gpus().map(Gpus::type).orElse(""), line);
            default -> throw new Problem("the form has no field " + Text.shownWord(field));
        };
    }

    /** By whichever option the script asks for them. */
    Optional<Gpus> gpus() {
        Resources asked = subject.request().resources();
        return Stream.<@Nullable Gpus>of(asked.gpusInAll(), asked.gpusPerNode(), asked.gpusPerTask())
                .flatMap(Stream::ofNullable)
                .findFirst();
    }

    String gpuOption() {
        return Stream.of(GPU_OPTIONS)
                .filter(name -> subject.option(name).isPresent())
                .findFirst()
                .orElse("gres");
    }

    /** After the last line that loads modules, or else before the first command. */
    String loading(List<String> modules) {
        String text = subject.text().endsWith("\n") ? subject.text() : subject.text() + "\n";
        String line = "module load " + modules.stream().map(Text::shellQuoted).collect(joining(" ")) + "\n";
        int at = MODULE_LINE
                .matcher(text)
                .results()
                .reduce((_, last) -> last)
                .map(MatchResult::end)
                .orElseGet(() -> subject.header()
                        .rest()
                        .findFirst()
                        .map(Lines.Line::start)
                        .orElse(text.length()));
        return text.contains("\n" + line) ? text : text.substring(0, at) + line + text.substring(at);
    }

    private String withGpus(String type, String count) {
        String option = gpuOption();
        String value = count.isEmpty() ? "" : (type.isEmpty() ? "" : type + ":") + count;
        if (option.equals("gres")) {
            value = Stream.concat(
                            subject.options().list("gres").stream().filter(item -> !item.matches("(gpu|shard)(:.*)?")),
                            value.isEmpty() ? Stream.empty() : Stream.of("gpu:" + value))
                    .collect(joining(","));
        }
        return with(option, value).subject.text();
    }

    /** An option may be given more than once, and then its removal uncovers the one before. */
    private Edits with(String option, String value) {
        Optional<Fix> fix = value.isEmpty()
                ? subject.lastGiven(option).map(Given::removed)
                : Optional.of(subject.set(option, value));
        String text = fix.map(change -> change.appliedTo(subject.text())).orElse(subject.text());
        var edited = new Edits(subject.withText(text));
        return value.isEmpty() && !text.equals(subject.text()) ? edited.with(option, value) : edited;
    }
}
