package berth.dialect;

import berth.engine.Host;
import berth.model.Caller;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The process that the user started. Any method throws {@link UncheckedIOException} once it has gone. */
public interface Relay extends Host {
    Caller caller();

    /** The same on each try of one command. */
    String key();

    /** The last checkpoint that an earlier service gave it. */
    Optional<String> checkpoint();

    /** Prints the output and sets the checkpoint, both or neither. */
    void checkpoint(String token, String output);

    void out(String text);

    void err(String text);

    /** Lends a step the relay's streams and signals, and returns when the step has ended. */
    void attach(String shepherdSocket);

    /** Cancels the future if the relay goes first. */
    <T> T await(CompletableFuture<T> future);
}
