package berth.cli;

import static java.util.stream.Collectors.joining;

import berth.model.Text;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "env",
        description = {
            "Print the lines that put berth and Slurm's commands on your PATH.",
            "In bash, zsh or fish: eval \"$(berth env)\""
        })
final class EnvCommand implements Runnable {

    @ParentCommand
    @SuppressWarnings("NullAway.Init")
    BerthCommand berth;

    /** fish has an {@code export} too, and reads this quoting as the others do, so one text serves them all. */
    @Override
    public void run() {
        Context context = berth.context;
        List<String> own = List.of(
                context.release().commands().toString(), context.release().bin().toString());
        Stream<String> rest = context.caller().variable("PATH").stream()
                .flatMap(path -> Text.split(path, ':').stream())
                .filter(folder -> !own.contains(folder));
        String lines = export("PATH", Stream.concat(own.stream(), rest).collect(joining(":")));
        if (berth.on != null) {
            lines += export("BERTH_ON", berth.target().name());
        }
        context.console().print(lines);
    }

    /** In fish a backslash is special even in single quotes, so it stands outside them. */
    private static String export(String name, String value) {
        return "export " + name + "='" + value.replaceAll("['\\\\]", "'\\\\$0'") + "';\n";
    }
}
