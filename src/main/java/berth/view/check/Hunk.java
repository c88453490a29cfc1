package berth.view.check;

import berth.advice.check.Fix;
import berth.advice.check.Subject;
import berth.model.Text;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Whole lines that a correction replaces, from line {@code number} on. Either list may be empty. */
record Hunk(int number, List<String> before, List<String> after) {
    static List<Hunk> of(Fix fix, Subject subject) {
        var hunks = new ArrayList<Hunk>();
        var edits = new ArrayDeque<>(fix.changes());
        String text = subject.text();
        while (!edits.isEmpty()) {
            int start = text.lastIndexOf('\n', edits.getFirst().span().start() - 1) + 1;
            int copied = start;
            var changed = new StringBuilder();
            do {
                Fix.Change edit = edits.removeFirst();
                changed.append(text, copied, edit.span().start()).append(edit.replacement());
                copied = edit.span().end();
            } while (!edits.isEmpty() && edits.getFirst().span().start() <= endOfLine(text, copied));
            int end = endOfLine(text, copied);
            changed.append(text, copied, end);
            int number = subject.lines().numberAt(start) + (start == text.length() ? 1 : 0);
            hunks.add(trimmed(
                    number, Text.split(text.substring(start, end), '\n'), Text.split(changed.toString(), '\n')));
        }
        return hunks;
    }

    /** Where the new line at this index starts to differ from the old. */
    int firstChange(int index) {
        return index < before.size()
                ? Math.max(
                        0,
                        Arrays.mismatch(
                                before.get(index).toCharArray(),
                                after.get(index).toCharArray()))
                : 0;
    }

    private static int endOfLine(String text, int offset) {
        int end = text.indexOf('\n', offset);
        return end < 0 ? text.length() : end;
    }

    private static Hunk trimmed(int number, List<String> before, List<String> after) {
        int tail = common(before.reversed(), after.reversed());
        List<String> old = before.subList(0, before.size() - tail);
        List<String> changed = after.subList(0, after.size() - tail);
        int head = common(old, changed);
        return new Hunk(number + head, old.subList(head, old.size()), changed.subList(head, changed.size()));
    }

    private static int common(List<String> one, List<String> other) {
        int count = 0;
        while (count < Math.min(one.size(), other.size()) && one.get(count).equals(other.get(count))) {
            count++;
        }
        return count;
    }
}
