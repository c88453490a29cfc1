package berth.dialect;

import berth.engine.TargetFiles;
import berth.model.Caller;
import berth.model.Program;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The process that the user started. Any method throws {@link UncheckedIOException} once it has gone. */
public interface Relay extends TargetFiles {
    Caller caller();

    /** The same on each try of one command. */
    String key();

    /** The last checkpoint that an earlier service gave it. */
    Optional<String> checkpoint();

    /** Prints the output and sets the checkpoint, both or neither. */
    void checkpoint(String token, String output);

    void out(String text);

    void err(String text);

    /** Creates or replaces a file, as the user. The exception's message is the cause in the system's words. */
    void write(String path, byte[] content) throws IOException;

    /** The next line of its input, without the newline; empty at the end. */
    Optional<String> readLine();

    /** From now on, a signal that ends the relay has it print this and exit with 1. Empty text undoes that. */
    void farewell(String text);

    /** Once this returns, TERM no longer ends the relay. */
    void outlastTerm();

    /** Gives a step's tasks their streams, and returns when the step has ended. Asking again starts nothing twice. */
    void attach(Attachment attachment, Consumer<StepNews> listener);

    /**
     * Runs the program in the relay's own session and keeps the job for as long. Asking again starts nothing twice.
     *
     * @param signal what the program gets if the job ends first, or zero
     * @return empty if the job had ended before the program could start
     */
    Optional<StepNews.Exit> hold(String shepherdSocket, Program program, int signal, Consumer<StepNews> listener);

    /** Has the relay become the real program of its name, with the arguments that it was given. */
    void passToReal();

    /** Counts it among the commands that wait for jobs, and throws if they are too many. Call it before anything is queued. */
    void expectLongWait();

    /** A user may have only a few costly commands, such as a forecast, at work at once. This waits until it may be one. */
    void expectCostlyWork();

    /** Cancels the future if the relay goes first. */
    <T> T await(CompletableFuture<T> future);
}
