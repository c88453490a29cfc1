package berth.cli;

import berth.cluster.ssh.SshTarget;
import berth.engine.Layout;
import berth.model.Problem;
import berth.model.Site;
import berth.modules.ShellHooks;
import berth.modules.SiteEnvironment;
import berth.os.Disk;
import berth.os.Machine;
import berth.service.Target;
import berth.site.LocalSettings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "env",
        description = {
            "Print the lines that put berth and Slurm's commands on your PATH, and give your shell completion, man pages and the site's modules.",
            "In bash, zsh or fish: eval \"$(berth env)\""
        })
final class EnvCommand implements Runnable {
    /** True in fish alone, where a backslash is special even in single quotes. */
    private static final String IS_FISH = "test '\\\\' = \"\\\\\"";

    @ParentCommand
    @SuppressWarnings("NullAway.Init")
    Root root;

    /** fish has an {@code export} too, and reads this quoting as the others do, so one text serves them all. */
    @Override
    public void run() {
        Context context = root.context();
        Optional<Site> site = site();
        List<String> ownPath = Stream.of(
                        Stream.of(context.release().commands()),
                        site.filter(Site::simulated).map(_ -> context.release().tools()).stream(),
                        Stream.of(context.release().bin()))
                .flatMap(Function.identity())
                .map(Disk::name)
                .toList();
        var lines = new StringBuilder();
        site.map(SiteEnvironment::new).ifPresent(it -> lines.append(setUp(it, ownPath)));
        var hooks = new ShellHooks(context.release());
        lines.append(reading(hooks.forInteractiveFish(), hooks.forInteractivePosixShells()));
        lines.append("export PATH=" + quoted(String.join(":", ownPath) + ":") + "\"$PATH\";\n");
        if (root.on().isPresent()) {
            lines.append(export(
                    "BERTH_ON",
                    root.isOnCluster() ? root.on().get() : root.target().name()));
        }
        context.console().print(lines.toString());
    }

    /** This runs in start-up files, so for "local" it starts no service, and a target at fault costs only its own part. */
    private Optional<Site> site() {
        if (root.isOnCluster()) {
            root.on().filter(SshTarget::isOne).ifPresent(SshTarget::parse);
            return Optional.empty();
        }
        try {
            Target target = root.target();
            return target.isLocal()
                    ? Optional.of(LocalSettings.read(target.settingsFile()).site(Machine.THIS))
                    : root.engine().layout().map(Layout::site);
        } catch (Problem problem) {
            if (root.on().isPresent()) {
                throw problem;
            }
            root.context().console().warn(problem.getMessage());
            return Optional.empty();
        }
    }

    private String setUp(SiteEnvironment site, List<String> ownPath) {
        Map<String, String> inherited = root.context().caller().environment();
        var hooks = new ShellHooks(root.context().release());
        var lines = new StringBuilder();
        if (site.isForeign(inherited)
                && root.context().caller().variable("LOADEDMODULES").isPresent()) {
            lines.append("module purge;\n");
        }
        site.offTheNodes(inherited).forEach((name, value) -> lines.append(export(name, value)));
        if (site.hasModules()) {
            hooks.forScripts(inherited, ownPath).forEach((name, value) -> lines.append(export(name, value)));
            lines.append(reading(hooks.forFish(), hooks.forPosixShells()));
        }
        return lines.toString();
    }

    private static String reading(String inFish, String inOthers) {
        return IS_FISH + " && source " + quoted(inFish) + ";\n" + IS_FISH + " || . " + quoted(inOthers) + ";\n";
    }

    private static String export(String name, String value) {
        return "export " + name + "=" + quoted(value) + ";\n";
    }

    /** In fish a backslash is special even in single quotes, so it stands outside them. */
    private static String quoted(String value) {
        return "'" + value.replaceAll("['\\\\]", "'\\\\$0'") + "'";
    }
}
