package berth.slurm.table;

import berth.slurm.option.Arguments;
import berth.slurm.option.Option;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The table of sacct, sstat, sshare and sacctmgr: aligned under a ruled header, or delimited for programs. */
public record Report<R>(List<Field<R>> fields, boolean header, Layout layout, String delimiter) {
    /** The options that choose the layout. */
    public static final List<Option> OPTIONS = List.of(
            Option.honoured("-n, --noheader", "Leave the header out."),
            Option.honoured("-p, --parsable", "End each column with |."),
            Option.honoured("-P, --parsable2", "Put | between the columns."));

    public enum Layout {
        ALIGNED,
        ENDED,
        SEPARATED
    }

    public Report {
        fields = List.copyOf(fields);
    }

    public static <R> Report<R> of(List<Field<R>> fields, Arguments arguments) {
        Layout layout = arguments
                .lastOf("parsable", "parsable2")
                .map(option -> option.equals("parsable") ? Layout.ENDED : Layout.SEPARATED)
                .orElse(Layout.ALIGNED);
        return new Report<>(
                fields,
                !arguments.has("noheader"),
                layout,
                arguments.value("delimiter").orElse("|"));
    }

    /** As {@link Format#print}. */
    public void print(List<R> rows, UnaryOperator<String> shown, Consumer<String> out) {
        print(rows.stream(), shown, out);
    }

    public void print(Stream<R> rows, UnaryOperator<String> shown, Consumer<String> out) {
        var text = new StringBuilder();
        if (header) {
            text.append(line(Field::title, (field, title) -> field.cell().cut(title)));
            if (layout == Layout.ALIGNED) {
                text.append(line(field -> "-".repeat(field.cell().width()), Field::fit));
            }
        }
        rows.forEachOrdered(row -> {
            Format.passOnIfLong(text, out);
            text.append(line(field -> shown.apply(String.valueOf(field.value().apply(row))), Field::fit));
        });
        out.accept(text.toString());
    }

    private String line(Function<Field<R>, String> text, BiFunction<Field<R>, String, String> fit) {
        String gap = layout == Layout.ALIGNED ? " " : delimiter;
        var line = new StringJoiner(gap, "", layout == Layout.SEPARATED ? "\n" : gap + "\n").setEmptyValue("\n");
        for (Field<R> field : fields) {
            line.add(layout == Layout.ALIGNED ? fit.apply(field, text.apply(field)) : text.apply(field));
        }
        return line.toString();
    }
}
