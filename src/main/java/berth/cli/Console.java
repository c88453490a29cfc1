package berth.cli;

import static java.util.stream.Collectors.joining;

import berth.model.Problem;
import berth.model.Text;
import berth.view.JsonOutput;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** The standard streams, written as bytes so that the locale cannot alter them. */
public record Console(OutputStream output, OutputStream errors) {
    public static Console standard() {
        return new Console(new FileOutputStream(FileDescriptor.out), new FileOutputStream(FileDescriptor.err));
    }

    public void print(String text) {
        var _ = offer(text);
    }

    /** Returns false if the reader has gone, as one such as head does on purpose. */
    public boolean offer(String text) {
        try {
            output.write(Text.encode(text));
            return true;
        } catch (IOException failure) {
            if (!"Broken pipe".equals(failure.getMessage())) {
                throw new Problem("cannot write the output: " + failure.getMessage());
            }
            return false;
        }
    }

    public void printJson(Object value) {
        print(JsonOutput.of(value) + "\n");
    }

    /** berth's own remarks go to standard error, so that standard output is the job's or the data's alone. */
    public void say(String lines) {
        prompt(lines.lines().map(line -> "berth: " + line + "\n").collect(joining()));
    }

    public void warn(String message) {
        say("warning: " + message);
    }

    public void error(String lines) {
        say("error: " + lines);
    }

    /** To standard error, as it is. */
    public void prompt(String text) {
        try {
            errors.write(Text.encode(text));
        } catch (IOException terminalGone) {
            // There is nobody left to tell.
        }
    }
}
