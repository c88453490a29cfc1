package berth.view.why;

import static java.util.stream.Collectors.joining;

import berth.advice.why.Postmortem;
import berth.model.Caller;
import berth.model.Text;
import berth.view.text.Cell;
import berth.view.text.Screen;
import berth.view.text.Table;
import berth.view.text.Tint;
import java.util.List;

/** An explanation for a terminal or a pipe. Lines are never broken, so that a command can be copied. */
public final class WhyText {
    private static final String INDENT = "  ";

    private WhyText() {}

    public static String of(Postmortem postmortem, Caller caller) {
        Screen screen = Screen.of(caller);
        return WhyLines.of(postmortem, caller, screen).stream()
                .map(part -> text(part, screen))
                .collect(joining());
    }

    private static String text(WhyLines.Part part, Screen screen) {
        return switch (part) {
            case WhyLines.Line(boolean isDetail, Cell words) -> (isDetail ? INDENT : "") + screen.paint(words) + "\n";
            case WhyLines.Gap _ -> "\n";
            case WhyLines.Holders holders -> {
                Screen inner = screen.width() == Screen.UNLIMITED
                        ? screen
                        : screen.withWidth(screen.width() - INDENT.length());
                yield new Table<>(holders.columns())
                        .render(holders.rows(), inner)
                        .indent(INDENT.length());
            }
            case WhyLines.Output(String introduction, List<String> tail) ->
                Text.printable(introduction) + "\n"
                        + tail.stream()
                                .map(said -> INDENT + screen.paint(new Cell("| " + said, Tint.DIM)) + "\n")
                                .collect(joining());
        };
    }
}
