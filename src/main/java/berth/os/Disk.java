package berth.os;

import berth.model.Text;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.HexFormat;
import java.util.Optional;

/** Files whose names and content are {@link Text}. */
public final class Disk {
    private Disk() {}

    /** A URI is the one way to give Java a path's exact bytes. */
    public static Path path(String absolute) {
        if (isAscii(absolute)) {
            return Path.of(absolute);
        }
        var uri = new StringBuilder("file://");
        for (byte each : Text.encode(absolute.replaceAll("/+", "/"))) {
            uri.append(each == '/' ? "/" : "%" + HexFormat.of().toHexDigits(each));
        }
        return Path.of(URI.create(uri.toString()));
    }

    public static String name(Path absolute) {
        String plain = absolute.toString();
        if (isAscii(plain)) {
            return plain;
        }
        String encoded = absolute.toUri().getRawPath().replaceFirst("(?<=.)/$", "");
        var bytes = new ByteArrayOutputStream();
        for (int i = 0; i < encoded.length(); i += encoded.charAt(i) == '%' ? 3 : 1) {
            bytes.write(encoded.charAt(i) == '%' ? HexFormat.fromHexDigits(encoded, i + 1, i + 3) : encoded.charAt(i));
        }
        return Text.decode(bytes.toByteArray());
    }

    /** A small file that may not exist on this system, without its final newline. */
    public static Optional<String> read(Path file) {
        try {
            return Optional.of(Text.decode(Files.readAllBytes(file)).stripTrailing());
        } catch (IOException absent) {
            return Optional.empty();
        }
    }

    public static Optional<FileTime> modified(Path file) {
        try {
            return Files.exists(file) ? Optional.of(Files.getLastModifiedTime(file)) : Optional.empty();
        } catch (IOException removed) {
            return Optional.empty();
        }
    }

    /** Every locale carries these unchanged, and turns none of the others into them. */
    private static boolean isAscii(String path) {
        for (int i = 0; i < path.length(); i++) {
            if (path.charAt(i) == 0 || path.charAt(i) > 0x7f) {
                return false;
            }
        }
        return path.startsWith("/");
    }

    /** The cause in the system's own words, which Java leaves out for the two commonest. */
    public static String reason(IOException failure) {
        return switch (failure) {
            case NoSuchFileException _ -> "No such file or directory";
            case AccessDeniedException _ -> "Permission denied";
            case FileSystemException other when other.getReason() != null -> other.getReason();
            default -> String.valueOf(failure.getMessage());
        };
    }
}
