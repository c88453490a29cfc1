package berth.embedded.launch;

import berth.model.Hook;
import berth.model.Problem;
import berth.model.Text;
import berth.model.User;
import berth.os.Disk;
import berth.os.RootOnly;
import java.nio.file.Files;
import java.nio.file.Path;

/** Whether the service may run a prolog or an epilog. It is asked when the settings are read, and before each run. */
public final class HookPrograms {
    private HookPrograms() {}

    public static void check(Hook hook, String program, User service) {
        Path path = Disk.path(program);
        String subject = "the " + hook.word() + " " + Text.printable(program);
        if (!Files.isRegularFile(path) || !Files.isExecutable(path)) {
            throw new Problem(subject
                    + (Files.exists(path)
                            ? " cannot be run; it must be a file with mode 755 or the like"
                            : " does not exist; make it, or leave the key out"));
        }
        if (service.uid() == 0) {
            try {
                RootOnly.require(path);
            } catch (Problem unsafe) {
                throw new Problem(
                        subject + " is refused: " + unsafe.getMessage() + "; keep it where only root can write");
            }
        }
    }
}
