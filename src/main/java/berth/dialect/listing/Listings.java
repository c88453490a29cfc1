package berth.dialect.listing;

import berth.dialect.Call;
import berth.dialect.CommonOptions;
import berth.engine.Snapshot;
import berth.model.Problem;
import berth.model.Text;
import berth.slurm.DateStyle;
import berth.slurm.option.Arguments;
import berth.slurm.option.BadOption;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;

/** What squeue and sinfo do alike around their tables. */
final class Listings {
    private Listings() {}

    /** The lines above a table of squeue or sinfo: the time, and the cluster if one was named. */
    static void printHeading(Call call, Arguments arguments, Snapshot snapshot, DateStyle dates) {
        CommonOptions.checkClusters(arguments, snapshot.site());
        if (!arguments.has("noheader") && (arguments.has("long") || arguments.has("iterate"))) {
            call.relay().out(dates.heading(snapshot.taken()));
        }
        if (!arguments.has("noheader") && arguments.has("clusters")) {
            call.relay().out("CLUSTER: " + call.shown(snapshot.site().name()) + "\n");
        }
    }

    static void refuseLongWithFormat(Arguments commandLine) {
        if (commandLine.has("long") && commandLine.has("format")) {
            throw BadOption.fatal(
                    "Options -o(--format) and -l(--long) are mutually exclusive. Please remove one and retry.");
        }
    }

    /** Lists once, or with {@code --iterate} until the user interrupts or a listing gives a failing exit status. */
    static int repeat(Call call, Arguments arguments, IntSupplier list) {
        Optional<Long> pause = arguments.value("iterate", Listings::seconds);
        int status = list.getAsInt();
        while (pause.isPresent() && status == 0) {
            call.relay().out("\n");
            call.relay().await(new CompletableFuture<Boolean>().completeOnTimeout(true, pause.get(), TimeUnit.SECONDS));
            status = list.getAsInt();
        }
        return status;
    }

    private static long seconds(String text) {
        if (!text.matches("0*[1-9]\\d{0,8}")) {
            throw new Problem("--iterate=" + Text.printable(text) + "\ngive a whole number of seconds, from 1");
        }
        return Long.parseLong(text);
    }
}
