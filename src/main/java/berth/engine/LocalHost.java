package berth.engine;

import berth.model.PathNames;
import berth.model.Problem;
import berth.model.Text;
import berth.model.User;
import berth.os.Disk;
import berth.os.Libc;
import berth.os.RegularFile;
import berth.os.Release;
import berth.os.ShellText;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** This machine, as this process sees it. A pipe can be read only once, so what was read is kept. */
public final class LocalHost implements Host {
    private final Map<String, byte[]> pipes = new ConcurrentHashMap<>();
    private byte @Nullable [] input;

    @Override
    public Status inspect(String path) {
        Path file = Disk.path(path);
        return new Status(kind(file), Files.isWritable(file), Files.isExecutable(file));
    }

    @Override
    public byte[] read(String path, int limit) throws IOException {
        byte[] kept = pipes.get(path);
        if (kept != null) {
            return kept;
        }
        Path file = Disk.path(path);
        try (InputStream in = Files.newInputStream(file)) {
            byte[] content = in.readNBytes(limit);
            if (kind(file) == Status.Kind.SPECIAL) {
                pipes.put(path, content);
            }
            return content;
        } catch (IOException failure) {
            throw new IOException(Disk.reason(failure), failure);
        }
    }

    @Override
    public byte[] readInput(int limit) throws IOException {
        if (input == null) {
            input = System.in.readNBytes(limit);
        }
        return input;
    }

    @Override
    public Optional<Reply> run(Command command) {
        String script = ShellText.variables(Map.of(), command.environment())
                + "cd " + Text.shellQuoted(command.folder()) + " 2>/dev/null\n"
                + "exec " + ShellText.words(command.words()) + " </dev/null\n";
        var shell = new ProcessBuilder("/bin/sh").directory(new File("/"));
        shell.environment().clear();
        try {
            return new ChildProcess(shell.start()).converse(Text.encode(script), command.patience(), null);
        } catch (IOException failure) {
            throw new Problem("cannot run " + Text.printable(command.words().getFirst()) + ": " + failure.getMessage());
        }
    }

    @Override
    public List<Status> inspectAll(List<String> paths) {
        return paths.stream().map(this::inspect).toList();
    }

    @Override
    public Map<String, byte[]> readAll(List<String> paths, int limit) {
        var contents = new LinkedHashMap<String, byte[]>();
        for (String path : paths) {
            Piece piece = piece(path, 0, limit);
            if (!piece.equals(Piece.NONE)) {
                contents.put(path, piece.bytes());
            }
        }
        return contents;
    }

    @Override
    public List<String> list(String folder) {
        try (Stream<Path> files = Files.list(Disk.path(folder))) {
            return files.map(file -> PathNames.nameOf(Disk.name(file))).sorted().toList();
        } catch (IOException unreadable) {
            return List.of();
        }
    }

    @Override
    public void write(String path, byte[] content) throws IOException {
        Path folder = Disk.path(PathNames.folderOf(path));
        try {
            Files.createDirectories(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            Path copy = Files.createTempFile(folder, ".berth", "");
            try {
                Files.move(Files.write(copy, content), Disk.path(path), StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(copy);
            }
        } catch (IOException failure) {
            throw new IOException(Disk.reason(failure), failure);
        }
    }

    @Override
    public User user() {
        return Libc.currentUser();
    }

    @Override
    public Optional<String> release() {
        return Optional.of(Disk.name(Release.current().folder()));
    }

    @Override
    public Piece piece(String path, long offset, int limit) {
        try (var file = RegularFile.at(path);
                FileChannel channel = FileChannel.open(file.path())) {
            Instant modified = Files.getLastModifiedTime(file.path()).toInstant();
            long size = channel.size();
            ByteBuffer bytes = ByteBuffer.allocate(Math.clamp(size - offset, 0, limit));
            channel.read(bytes, offset);
            return new Piece(Arrays.copyOf(bytes.array(), bytes.position()), size, modified);
        } catch (IOException removed) {
            return Piece.NONE;
        }
    }

    private static Status.Kind kind(Path file) {
        try {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            return attributes.isDirectory()
                    ? Status.Kind.FOLDER
                    : attributes.isRegularFile() ? Status.Kind.FILE : Status.Kind.SPECIAL;
        } catch (AccessDeniedException hidden) {
            return Status.Kind.HIDDEN;
        } catch (IOException missing) {
            return Status.Kind.MISSING;
        }
    }
}
