package berth.advice.check.modules;

import static java.util.stream.Collectors.joining;

import berth.advice.check.Fix;
import berth.advice.check.Lines;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import berth.advice.shell.Command;
import berth.advice.shell.Word;
import berth.model.Text;
import java.util.List;
import java.util.stream.Stream;

/** The changes that corrections make to module lines. */
final class ModuleEdits {
    private ModuleEdits() {}

    static Fix loadBefore(Word word, List<String> names) {
        return Fix.insert(
                word.start(),
                names.stream().map(name -> Text.shellQuoted(name) + " ").collect(joining()));
    }

    /** Takes them out, with a line that is left with nothing. Where more is on that line, the command stays. */
    static Stream<Fix> removals(Subject subject, ModuleLine line, List<Word> words) {
        Command command = line.command();
        Lines.Line whole = subject.lines().at(command.start());
        if (words.size() < line.loads().size()) {
            return words.stream()
                    .map(word -> Fix.replace(
                            new Span(
                                    command.words()
                                            .get(command.words().indexOf(word) - 1)
                                            .end(),
                                    word.end()),
                            ""));
        }
        boolean alone = whole.text().strip().equals(subject.text().substring(command.start(), command.end()));
        return alone ? Stream.of(Fix.replace(subject.lines().whole(whole), "")) : Stream.empty();
    }
}
