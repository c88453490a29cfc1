package berth.advice.check.body;

import berth.advice.check.Draft;
import berth.advice.check.Finding;
import berth.model.Site;
import berth.model.Text;
import berth.site.SiteFile;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Scripts for a site whose partitions are gpu (the default; 4 GPUs a node), whole, intel (two tiles a GPU) and cpu. */
final class Jobs {
    private static final Site SITE = SiteFile.read(
            Path.of("src/test/resources/berth/advice/check/body/site.toml").toAbsolutePath());

    private Jobs() {}

    static Draft job(String options, String body) {
        return elsewhere(options, body).on(SITE);
    }

    /** For a target that cannot say what it is made of. */
    static Draft elsewhere(String options, String body) {
        Stream<String> directives = Text.words(options, ' ').stream().map(option -> "#SBATCH " + option);
        return Draft.of(Stream.concat(directives, Stream.of(body)).toArray(String[]::new));
    }

    static List<String> codes(Draft draft) {
        return draft.findings(BodyRules.ALL).stream().map(Finding::code).toList();
    }
}
