package berth.cli;

import berth.cluster.SlurmEngine;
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
        String own = context.release().commands() + ":" + context.release().bin() + ":";
        String lines = "export PATH=" + quoted(own) + "\"$PATH\";\n";
        if (berth.on != null) {
            lines += "export BERTH_ON="
                    + quoted(
                            berth.on.equals(SlurmEngine.TARGET)
                                    ? berth.on
                                    : berth.target().name()) + ";\n";
        }
        context.console().print(lines);
    }

    /** In fish a backslash is special even in single quotes, so it stands outside them. */
    private static String quoted(String value) {
        return "'" + value.replaceAll("['\\\\]", "'\\\\$0'") + "'";
    }
}
