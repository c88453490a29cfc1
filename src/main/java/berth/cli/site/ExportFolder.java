package berth.cli.site;

import berth.model.Problem;
import berth.model.Text;
import berth.os.Disk;
import berth.site.exporting.SlurmExport;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;

/** Where {@code berth site export} writes. A file that someone may have edited is replaced only on request. */
record ExportFolder(String path) {
    void write(List<SlurmExport.File> files, boolean replace) {
        List<String> different =
                files.stream().filter(this::differs).map(SlurmExport.File::name).toList();
        if (!replace && !different.isEmpty()) {
            throw new Problem(Text.shownWord(path) + " already has another " + String.join(", ", different)
                    + "; nothing was written\ngive --force to replace them, or name another folder with --into");
        }
        try {
            Path folder = Files.createDirectories(Disk.path(path));
            for (SlurmExport.File file : files) {
                Path draft = Files.createTempFile(folder, ".draft", "");
                try {
                    Files.write(draft, Text.encode(file.text()));
                    Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString(file.mode()));
                    Files.move(draft, folder.resolve(file.name()), StandardCopyOption.ATOMIC_MOVE);
                } finally {
                    Files.deleteIfExists(draft);
                }
            }
        } catch (FileAlreadyExistsException _) {
            throw new Problem(Text.shownWord(path) + " is not a folder; name another with --into");
        } catch (IOException failure) {
            throw new Problem("cannot write in " + Text.shownWord(path) + ": " + Disk.reason(failure));
        }
    }

    private boolean differs(SlurmExport.File file) {
        Path old = Disk.path(path + "/" + file.name());
        return Files.exists(old)
                && !Disk.read(old).equals(Optional.of(file.text().stripTrailing()));
    }
}
