package berth.slurm;

import berth.model.Constraint;
import berth.model.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The value of {@code --constraint}. As in Slurm, "&amp;" and "|" bind equally, from left to right. */
public final class Constraints {
    public static final int DEEPEST_NESTING = 16;
    public static final int MOST_FEATURES = 100;

    private static final Pattern FEATURE = Pattern.compile("[\\w.=+:/@-]+");

    private final String text;
    private int position;
    private int features;

    private Constraints(String text) {
        this.text = text;
    }

    public static Constraint parse(String written) {
        var parser = new Constraints(written.replace(',', '&'));
        Constraint.Term term = parser.expression(0);
        if (parser.position < written.length()) {
            throw parser.expected("& or |");
        }
        return new Constraint(parser.text, term);
    }

    private Constraint.Term expression(int depth) {
        Constraint.Term term = operand(depth);
        while (next() == '&' || next() == '|') {
            char operator = next();
            var terms = new ArrayList<>(List.of(term));
            while (take(operator)) {
                terms.add(operand(depth));
            }
            term = operator == '&' ? new Constraint.All(terms) : new Constraint.Any(terms);
        }
        return term;
    }

    private Constraint.Term operand(int depth) {
        if (take('(')) {
            if (depth == DEEPEST_NESTING) {
                throw new Denial(Denial.FEATURE, "parentheses may be " + DEEPEST_NESTING + " deep at most");
            }
            Constraint.Term inner = expression(depth + 1);
            if (!take(')')) {
                throw expected("a closing parenthesis");
            }
            return inner;
        }
        Matcher feature = FEATURE.matcher(text).region(position, text.length());
        if (!feature.lookingAt()) {
            throw expected("a feature's name");
        }
        if (++features > MOST_FEATURES) {
            throw new Denial(Denial.FEATURE, "a constraint may name " + MOST_FEATURES + " features at most");
        }
        position = feature.end();
        return new Constraint.Feature(feature.group());
    }

    private char next() {
        return position < text.length() ? text.charAt(position) : 0;
    }

    private boolean take(char wanted) {
        boolean found = next() == wanted;
        position += found ? 1 : 0;
        return found;
    }

    private Denial expected(String what) {
        return new Denial(
                Denial.FEATURE,
                next() == '[' || next() == '*'
                        ? "berth does not support brackets or counts in a constraint; use &, | and parentheses"
                        : "\"%s\" needs %s at character %d".formatted(Text.printable(text), what, position + 1));
    }
}
