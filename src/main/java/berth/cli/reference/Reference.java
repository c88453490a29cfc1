package berth.cli.reference;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import berth.cli.BerthCommand;
import berth.cli.Console;
import berth.cli.Context;
import berth.model.Caller;
import berth.os.Release;
import berth.site.BundledSites;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Model.CommandSpec;

/** Writes the man pages and the completions into the release that it runs from. */
public final class Reference {
    private Reference() {}

    public static void main(String[] arguments) throws IOException {
        Release release = Release.current();
        var nobody = new Caller(List.of(), Map.of(), "/", 0, 0, new Caller.Terminals(false, false, false), List.of());
        CommandSpec model = BerthCommand.model(new Context(nobody, Console.standard(), release));
        writePages(Commands.own(model), release.share().resolve("man/man1"));
        writeCompletions(Commands.all(model), release);
    }

    private static void writePages(Command berth, Path folder) throws IOException {
        var page = new ManPage(Release.version(), LocalDate.now(ZoneOffset.UTC));
        write(folder.resolve("berth.1"), page.ofTop(berth));
        for (Command command : berth.subcommands()) {
            write(folder.resolve(ManPage.name(command) + ".1"), page.of(command));
        }
    }

    /** The folders are those that each shell searches under a prefix such as /usr/local. */
    private static void writeCompletions(Command berth, Release release) throws IOException {
        List<String> sites = new BundledSites(release).names();
        Path share = release.share();
        write(share.resolve("bash-completion/completions/berth"), new BashCompletion(sites).of(berth));
        write(share.resolve("zsh/site-functions/_berth"), new ZshCompletion(sites).of(berth));
        write(share.resolve("fish/vendor_completions.d/berth.fish"), new FishCompletion(sites).of(berth));
    }

    static String resource(String name) {
        try (InputStream text = requireNonNull(Reference.class.getResourceAsStream(name))) {
            return new String(text.readAllBytes(), UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static void write(Path file, String text) throws IOException {
        Files.createDirectories(requireNonNull(file.getParent()));
        Files.writeString(file, text);
    }
}
