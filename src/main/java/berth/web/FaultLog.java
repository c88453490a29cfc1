package berth.web;

import berth.model.Text;
import io.javalin.http.Context;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.function.Consumer;

/** Where berth's own bugs go. The one who sent the request sees no stack trace. */
public record FaultLog(Consumer<String> terminal) {
    /** Returns what to tell the sender of the request. */
    public String report(Context request, Exception fault) {
        var trace = new StringWriter();
        fault.printStackTrace(new PrintWriter(trace));
        terminal.accept("a fault in berth, at " + Text.printable(request.path()) + "\n" + trace);
        return "the details are in the terminal where `berth portal` runs";
    }
}
