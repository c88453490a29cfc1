package berth.cluster;

import berth.engine.ChildProcess;
import berth.engine.LocalHost;
import berth.model.Caller;
import berth.model.Problem;
import berth.model.Text;
import berth.os.Release;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** This machine. The relay starts each command, and finds it on the caller's PATH, berth's own aside. */
public record ThisLoginNode(LocalHost files, Release release, Caller caller) implements LoginNode {
    @Override
    public Process start(List<String> words, Map<String, String> environment) throws IOException {
        return new RealPrograms(release, caller).start(words, environment, "/");
    }

    @Override
    public Reply run(Command command) {
        String name = command.words().getFirst();
        try {
            Process process =
                    new RealPrograms(release, caller).start(command.words(), command.environment(), command.folder());
            return new ChildProcess(process)
                    .converse(Text.encode(command.input()), command.patience(), command.enough())
                    .map(Reply::of)
                    .orElse(Reply.none(name));
        } catch (IOException failure) {
            throw new Problem("cannot run " + name + ": " + failure.getMessage());
        }
    }
}
