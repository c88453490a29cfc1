package berth.advice.adapt;

import berth.advice.check.Fix;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import berth.advice.shell.Command;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The GPU type in a script's {@code srun} lines, which must follow the job's. */
record StepTypes(WorkingCopy copy) {
    private static final String OPTION =
            "(?:--gres[= ]\\s*['\"]?gpu:|--gpus(?:-per-(?:node|task))?[= ]\\s*['\"]?|-G\\s*['\"]?)";

    void replace(String type, Optional<String> here, String cause) {
        Pattern typed = Pattern.compile("(?<=\\s)" + OPTION + "((?i:" + Pattern.quote(type) + "):)");
        Subject subject = copy.subject();
        var spans = new LinkedHashSet<Span>();
        for (Command srun : subject.body().map(script -> script.named("srun")).orElse(List.of())) {
            typed.matcher(subject.text())
                    .region(srun.start(), srun.end())
                    .results()
                    .forEach(found -> spans.add(new Span(found.start(1), found.end(1))));
        }
        spans.forEach(span -> copy.record(
                span, here.map(name -> "changed srun's GPU type to " + name).orElse("dropped srun's GPU type"), cause));
        spans.stream()
                .map(span -> Fix.replace(span, here.map(name -> name + ":").orElse("")))
                .reduce(Fix::and)
                .ifPresent(copy::edit);
    }
}
