package berth.sweep.tree;

import static java.util.stream.Collectors.joining;

import berth.model.PathNames;
import berth.slurm.option.Arguments;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells code that git does not track yet from what jobs write, which only their names can do. */
final class UntrackedCode {
    private static final int MOST_FILES = 1000;

    /** A name with a slash at its end is another repository. */
    private static final Pattern RESULT = Pattern.compile(
            "(?i)(/|\\.(out|err|log|csv|tsv|jsonl|pt|pth|ckpt|safetensors|np[yz]|pkl|h5|png|pdf|swp|berth-\\d+))$|\\.tfevents\\.");

    private static final Pattern PIECE = Pattern.compile("(?s)%\\d*[a-zA-Z]|.");

    private UntrackedCode() {}

    /** Of very many, those nearest the root, since data lies deeper than code. */
    static List<String> of(Project project, Arguments options) {
        List<Pattern> outputs = Stream.of("output", "error")
                .flatMap(option -> options.name(option).stream())
                .map(name -> filesOf(PathNames.resolve(project.root() + "/" + project.inside(), name)))
                .toList();
        return project.untracked().stream()
                .filter(name -> !RESULT.matcher(name).find())
                .filter(name -> outputs.stream()
                        .noneMatch(output -> output.matcher(project.root() + name.substring(1))
                                .matches()))
                .sorted(Comparator.comparingLong(
                        name -> name.chars().filter(c -> c == '/').count()))
                .limit(MOST_FILES)
                .toList();
    }

    /** What a pattern such as "logs/%x-%j.txt" can become. */
    private static Pattern filesOf(String pattern) {
        return Pattern.compile(PIECE.matcher(pattern.replaceAll("/(\\.?/)+", "/"))
                .results()
                .map(piece -> piece.group().matches("%\\d*[AajJ]")
                        ? "\\d+"
                        : piece.group().matches("%.+") ? "[^/]+" : Pattern.quote(piece.group()))
                .collect(joining()));
    }
}
