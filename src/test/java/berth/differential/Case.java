package berth.differential;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Lines of bash, and what they must print.
 *
 * @param slurm real Slurm's answer, once it has been recorded
 * @param difference berth's own answer, where it differs on purpose
 */
record Case(String title, String lines, Optional<Recorded> slurm, Optional<Difference> difference) {
    /** The checksum is of the lines that gave the answer, so that a later change to them is noticed */
    record Recorded(String checksum, Answer answer) {}

    /** The name is the first column of its row in docs/reference/slurm.md. */
    record Difference(String name, Optional<Answer> answer) {}

    private static final String SLURM = "--- slurm";
    private static final String BERTH = "--- berth: ";

    /** Reads what follows a "@@@ ". */
    static Case parse(String text) {
        String[] parts = text.split("(?md)^(?=" + SLURM + "\\b|" + BERTH + ")");
        String[] head = parts[0].split("\n", 2);
        Optional<Recorded> slurm = Optional.empty();
        Optional<Difference> difference = Optional.empty();
        for (String part : List.of(parts).subList(1, parts.length)) {
            List<String> lines = List.of(part.split("\n"));
            Optional<Answer> answer = part.contains("\nexit ") ? Optional.of(Answer.parse(lines)) : Optional.empty();
            if (part.startsWith(SLURM)) {
                slurm = answer.map(found ->
                        new Recorded(lines.getFirst().substring(SLURM.length()).strip(), found));
            } else {
                difference = Optional.of(new Difference(
                        lines.getFirst().substring(BERTH.length()).strip(), answer));
            }
        }
        return new Case(head[0].strip(), head[1].stripTrailing() + "\n", slurm, difference);
    }

    Case withSlurm(Recorded recorded) {
        return new Case(title, lines, Optional.of(recorded), difference);
    }

    Case withBerth(Answer answer) {
        return new Case(title, lines, slurm, difference.map(old -> new Difference(old.name, Optional.of(answer))));
    }

    String text() {
        var text = new StringBuilder("@@@ " + title + "\n" + lines);
        Consumer<Answer> append =
                answer -> answer.lines().forEach(line -> text.append(line).append('\n'));
        slurm.ifPresent(recorded -> {
            text.append(SLURM + " ").append(recorded.checksum).append('\n');
            append.accept(recorded.answer);
        });
        difference.ifPresent(own -> {
            text.append(BERTH).append(own.name).append('\n');
            own.answer.ifPresent(append);
        });
        return text.toString();
    }
}
