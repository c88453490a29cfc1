package berth.cli.tools;

import static java.util.stream.Collectors.joining;

import berth.model.Text;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The CSV that nvidia-smi and hl-smi print when they are asked for fields. */
record Query(List<Field> fields, boolean header, boolean units) {
    private static final Set<String> FORMATS = Set.of("csv", "noheader", "nounits");

    /** {@code unit} may be empty. */
    record Field(String title, String unit, Function<Gpu, Optional<?>> value) {
        static Field of(String title, Function<Gpu, ?> value) {
            return new Field(title, "", gpu -> Optional.of(value.apply(gpu)));
        }

        /** One that only real hardware has. */
        static Field absent(String title, String unit) {
            return new Field(title, unit, _ -> Optional.empty());
        }
    }

    /** The fields that only real hardware has, and that share a unit. */
    record Family(String unit, Pattern names) {
        Family(String unit, String names) {
            this(unit, Pattern.compile(names, Pattern.COMMENTS));
        }

        static Optional<Field> find(List<Family> families, String name) {
            return families.stream()
                    .filter(family -> family.names.matcher(name).matches())
                    .findFirst()
                    .map(family -> Field.absent(name, family.unit));
        }
    }

    Query {
        fields = List.copyOf(fields);
    }

    static Query of(List<String> names, Function<String, Optional<Field>> known, List<String> format) {
        List<String> words = format.stream().map(String::strip).toList();
        if (!words.contains("csv") || !FORMATS.containsAll(words)) {
            throw new Misuse("a query needs --format=csv, to which ,noheader and ,nounits may be added");
        }
        List<Field> fields = names.stream()
                .map(String::strip)
                .map(name -> known.apply(name)
                        .orElseThrow(() ->
                                new Misuse("Field \"" + Text.printable(name) + "\" is not a valid field to query.")))
                .toList();
        return new Query(fields, !words.contains("noheader"), !words.contains("nounits"));
    }

    /** A title keeps its unit even where the values do not. */
    String titles() {
        return header
                ? line(fields.stream()
                        .map(field -> field.title + (field.unit.isEmpty() ? "" : " [" + field.unit + "]")))
                : "";
    }

    String rows(List<Gpu> gpus, String absent) {
        return gpus.stream()
                .map(gpu -> line(fields.stream()
                        .map(field -> field.value
                                .apply(gpu)
                                .map(value -> value + (units && !field.unit.isEmpty() ? " " + field.unit : ""))
                                .orElse(absent))))
                .collect(joining());
    }

    private static String line(Stream<String> cells) {
        return cells.collect(joining(", ", "", "\n"));
    }
}
