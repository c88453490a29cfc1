package berth.advice.check;

import static org.assertj.core.api.Assertions.assertThat;

import berth.engine.Layout;
import berth.engine.LocalHost;
import berth.model.Caller;
import berth.model.Site;
import berth.model.Upkeep;
import berth.model.User;
import berth.site.SiteFile;
import berth.slurm.option.JobOptions;
import berth.slurm.option.LenientOptions;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** A script to try rules on: {@code Draft.of("#SBATCH -G 9").on(site).only(new TooManyGpus())}. */
public final class Draft {
    private final String text;
    private final Map<String, String> variables = new HashMap<>(Map.of("PATH", "/usr/bin:/bin", "HOME", "/home/ada"));
    private List<String> options = List.of();
    private String folder = System.getProperty("java.io.tmpdir");
    private Optional<Layout> layout = Optional.empty();

    private Draft(String text) {
        this.text = text;
    }

    /** These lines, under "#!/bin/bash". */
    public static Draft of(String... lines) {
        return new Draft("#!/bin/bash\n" + String.join("\n", lines).stripTrailing() + "\n");
    }

    public static Draft exactly(String text) {
        return new Draft(text);
    }

    public Draft on(Layout target) {
        layout = Optional.of(target);
        return this;
    }

    public Draft on(Site site) {
        return on(new Layout(
                Instant.parse("2030-01-07T09:00:00Z"), site, Upkeep.NONE, new User("ada", 1000, "ada", 1000)));
    }

    public Draft on(Path siteFile) {
        return on(SiteFile.read(siteFile));
    }

    public Draft options(String... commandLine) {
        options = List.of(commandLine);
        return this;
    }

    public Draft variable(String name, String value) {
        variables.put(name, value);
        return this;
    }

    public Draft in(Path workingFolder) {
        folder = workingFolder.toString();
        return this;
    }

    public Subject subject() {
        var caller =
                new Caller(List.of(), variables, folder, 0, 1, new Caller.Terminals(false, false, false), List.of());
        return new Subject(
                "job.sh",
                text,
                LenientOptions.ofCommandLine(JobOptions.SBATCH, options),
                caller,
                new LocalHost(),
                layout);
    }

    public List<Finding> findings(Rule... rules) {
        return findings(List.of(rules));
    }

    public List<Finding> findings(List<Rule> rules) {
        Subject subject = subject();
        return rules.stream().flatMap(rule -> rule.check(subject)).toList();
    }

    /** Fails unless the rule finds exactly one thing. */
    public Finding only(Rule rule) {
        List<Finding> findings = findings(rule);
        assertThat(findings).hasSize(1);
        return findings.getFirst();
    }

    public String marked(Finding finding) {
        return switch (finding.place()) {
            case Span span -> span.in(text);
            case Place.Outside outside -> outside.text();
            case Place.Whole _ -> "";
        };
    }

    /** The whole script after the finding's correction, safe or not. */
    public String fixed(Finding finding) {
        return Objects.requireNonNull(finding.fix(), "it has no correction").appliedTo(text);
    }
}
