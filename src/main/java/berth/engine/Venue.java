package berth.engine;

import berth.model.Caller;
import berth.model.Problem;
import berth.model.Text;
import berth.slurm.option.BatchScript;
import java.util.List;

/**
 * A target, as a command works on it.
 *
 * @param caller as on the target's side: over ssh, with the login's variables and the folder that stands for this one
 * @param sharesFiles whether {@code host} has the files that the user's command line names, such as the script
 * @param notes to be said by a command whose answer depends on the working folder
 */
public record Venue(Engine engine, Host host, Caller caller, boolean sharesFiles, List<String> notes) {
    public Venue {
        notes = List.copyOf(notes);
    }

    /** The order, with its script's text if the engine could not read that for itself. */
    public Order carrying(Order order, String script) {
        boolean needed =
                !sharesFiles && !order.given().afterDashes() && !order.given().has("wrap");
        return needed ? order.withScript(sendable(script)) : order;
    }

    /** Refuses a script that is over the limit, since only its start has been read. */
    public static String sendable(String script) {
        if (Text.encode(script).length > BatchScript.LARGEST_BYTES) {
            throw new Problem("a script that is sent over ssh may have at most 4 MB");
        }
        return script;
    }
}
