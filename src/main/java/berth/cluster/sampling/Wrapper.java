package berth.cluster.sampling;

import static java.util.stream.Collectors.joining;

import berth.model.Text;
import berth.slurm.option.BatchScript;
import berth.slurm.option.Directives;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Makes a batch script start the sampler, whatever its language. Slurm gets the script with bash as its interpreter
 * and one block after its directives. The block starts the sampler as an orphan, writes the original back over the
 * node's own copy, and becomes it. So the script runs with its own bytes, path, process and arguments.
 *
 * <p>It is bash because other shells drop exported functions, such as {@code module}, and {@code -p} keeps it from
 * reading {@code BASH_ENV}. Until it has the script in hand it uses no other program, so nothing on the node can fail it.
 */
final class Wrapper {
    static final List<String> SHELL = List.of("/bin/bash", "-p");

    private static final String BEGIN = ": berth starts its sampler, and runs the script without these lines";
    private static final String END = ": the script goes on";

    /** Where the copy cannot be written, as in some containers, the interpreter reads the script from a pipe. */
    private static final String BLOCK = """
            %1$s
            {
              berth_restore() {
                local LC_ALL=C line
                read -r line; berth_script=%3$s$'\\n'
                while IFS= read -r line && [[ $line != '%1$s' ]]; do berth_script+=$line$'\\n'; done
                while read -r line && [[ $line != '%2$s' ]]; do :; done
                IFS= read -r -d '' line; berth_script+=$line
                [[ -w $0 ]] || command -p chmod u+w "$0"
                (printf %%s "$berth_script" >"$0")
              }
              (BERTH_SAMPLE_SCRIPT=$$ %5$s &) </dev/null &>/dev/null
              berth_restore <"$0" 2>/dev/null && exec "$0" "$@"
              exec %4$s <(printf %%s "$berth_script") "$@"
            }
            %2$s
            """;

    private Wrapper() {}

    /**
     * Empty for a script that has no command, is wrapped already, or that Slurm should refuse in its own words.
     *
     * @param variables for the sampler alone
     */
    static Optional<String> wrap(String script, String sampler, Map<String, String> variables) {
        List<String> lines = Text.split(script, '\n');
        int body = (int) lines.stream().takeWhile(Directives::isCommentOrBlank).count();
        if (!script.startsWith("#!")
                || interpreter(lines.getFirst()).isEmpty()
                || body == lines.size()
                || script.contains("\r\n")
                || script.contains("\0")
                || script.contains(BEGIN)) {
            return Optional.empty();
        }
        String start = Stream.of(
                        variables.entrySet().stream().map(it -> it.getKey() + "=" + quoted(it.getValue())),
                        SHELL.stream(),
                        Stream.of(quoted(sampler)))
                .flatMap(words -> words)
                .collect(joining(" "));
        String wrapped = "#!" + String.join(" ", SHELL) + "\n"
                + lines.subList(1, body).stream().map(line -> line + "\n").collect(joining())
                + BLOCK.formatted(BEGIN, END, quoted(lines.getFirst()), interpreter(lines.getFirst()), start)
                + String.join("\n", lines.subList(body, lines.size()));
        return Optional.of(wrapped).filter(text -> Text.encode(text).length <= BatchScript.LARGEST_BYTES);
    }

    /** As the kernel reads the line: a program, and all the rest as one argument. */
    private static String interpreter(String firstLine) {
        return Stream.of(firstLine.substring(2).strip().split("[ \t]+", 2))
                .filter(word -> !word.isEmpty())
                .map(Wrapper::quoted)
                .collect(joining(" "));
    }

    /** On one line, so that no text can end the block. */
    private static String quoted(String word) {
        return Text.shellQuoted(word).replace("\n", "'$'\\n''");
    }
}
