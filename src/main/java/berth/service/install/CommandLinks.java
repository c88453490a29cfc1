package berth.service.install;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.joining;

import berth.cluster.RealPrograms;
import berth.engine.LocalHost;
import berth.model.Caller;
import berth.model.Text;
import berth.os.Disk;
import berth.os.Release;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The links that put the commands on everyone's PATH. They go in /usr/bin, since cron looks nowhere else, and since a
 * Slurm that is installed later then replaces them or comes before them.
 */
final class CommandLinks {
    private static final Path EVERYONES = Path.of("/usr/bin");
    private static final Path FOREMOST = Path.of("/usr/local/bin");

    private final Worklog log;
    private final List<String> slurms;

    CommandLinks(Worklog log, Release running) {
        this.log = log;
        this.slurms = new LocalHost().list(Disk.name(running.commands()));
    }

    /** Links that stand before a real Slurm were asked for once, and so they stay. */
    void make(Release release, Caller caller, boolean shadow) {
        Path folder = isReadOnly(EVERYONES) ? FOREMOST : EVERYONES;
        if (folder.equals(FOREMOST)) {
            log.say("note: " + EVERYONES + " is read-only, so a crontab must have " + FOREMOST + " on its PATH");
        }
        var wanted = new ArrayList<>(List.of(folder.resolve("berth")));
        Optional<Path> real = new RealPrograms(release, caller)
                .find("sbatch")
                .or(() -> Stream.of(FOREMOST, EVERYONES)
                        .map(each -> each.resolve("sbatch"))
                        .filter(CommandLinks::isForeign)
                        .findFirst());
        if (real.isEmpty() || shadow || isOurs(FOREMOST.resolve("sbatch"))) {
            slurms.forEach(name -> wanted.add((real.isEmpty() ? folder : FOREMOST).resolve(name)));
        } else {
            log.say("note: Slurm's commands stay as they are, since " + Text.printable(Disk.name(real.get()))
                    + " is a real Slurm's; use `berth sbatch` and so on, or install again with --shadow-slurm");
        }
        Path program = release.bin().resolve("berth");
        wanted.stream()
                .filter(file -> isForeign(file) && !leadsTo(file, program))
                .forEach(file -> log.say("note: " + file + " is another program's or a package's, and stays as it is"));
        wanted.removeIf(CommandLinks::isForeign);
        removeAllBut(wanted);
        if (!wanted.isEmpty()) {
            log.change("link " + listed(wanted), () -> {
                for (Path link : wanted) {
                    RootFiles.link(link, program);
                }
            });
        }
    }

    void removeAllBut(List<Path> kept) {
        List<Path> links = Stream.of(EVERYONES, FOREMOST)
                .flatMap(folder ->
                        Stream.concat(Stream.of("berth"), slurms.stream()).map(folder::resolve))
                .filter(link -> isOurs(link) && !kept.contains(link))
                .toList();
        if (!links.isEmpty()) {
            log.change("remove " + listed(links), () -> {
                for (Path link : links) {
                    Files.deleteIfExists(link);
                }
            });
        }
    }

    /** As a shell would write them: /usr/bin/{berth,sacct}. */
    private static String listed(List<Path> links) {
        return Stream.of(EVERYONES, FOREMOST)
                .flatMap(folder -> {
                    List<String> names = links.stream()
                            .filter(link -> link.startsWith(folder))
                            .map(link -> folder.relativize(link).toString())
                            .toList();
                    String all = names.size() == 1 ? names.getFirst() : "{" + String.join(",", names) + "}";
                    return names.isEmpty() ? Stream.of() : Stream.of(folder + "/" + all);
                })
                .collect(joining(" and "));
    }

    /** The Debian package's link is relative, and is for dpkg alone to change. */
    private static boolean isOurs(Path link) {
        try {
            Path target = Files.readSymbolicLink(link);
            return target.isAbsolute() && target.endsWith("bin/berth");
        } catch (IOException noLink) {
            return false;
        }
    }

    private static boolean isForeign(Path file) {
        return Files.exists(file, NOFOLLOW_LINKS) && !isOurs(file);
    }

    private static boolean leadsTo(Path link, Path program) {
        try {
            return Files.isSameFile(link, program);
        } catch (IOException missing) {
            return false;
        }
    }

    private static boolean isReadOnly(Path folder) {
        try {
            return Files.getFileStore(folder).isReadOnly();
        } catch (IOException mountNotListed) {
            return false;
        }
    }
}
