package berth.embedded.mail;

import berth.embedded.Setting;
import berth.embedded.launch.Owners;
import berth.model.Job;
import berth.model.Mail;
import berth.model.Problem;
import berth.model.Text;
import berth.model.User;
import berth.os.Disk;
import berth.os.Frame;
import berth.os.Users;
import berth.slurm.JobText;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Sends mail as Slurm does: {@code PROGRAM -s SUBJECT ADDRESS}, with the job's facts in variables. */
final class MailProgram {
    private static final List<String> USUAL =
            List.of("/usr/bin/mail", "/bin/mail", "/usr/local/bin/mail", "/usr/bin/mailx");
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Setting setting;

    /**
     * One mail at a time for each uid, so that mails keep their order and a large array cannot flood the machine with
     * processes, while a user whose mail hangs holds up nobody else's.
     */
    private final Map<Long, ExecutorService> senders = new ConcurrentHashMap<>();

    MailProgram(Setting setting) {
        this.setting = setting;
    }

    /** Why this mail could not be sent. */
    Optional<String> check(Mail mail) {
        if (mail.to() != null && !isAddress(mail.to())) {
            throw new Problem("--mail-user takes an address or a user's name, not " + Text.shownWord(mail.to()));
        }
        String chosen = setting.site().policy().mailProgram();
        return find().isPresent()
                ? Optional.empty()
                : Optional.of("no mail will be sent: "
                        + (chosen == null
                                ? "this machine has no mail program; install one, or set mail_program in the site file or local.toml"
                                : "the mail program " + Text.shownWord(chosen) + " cannot be run"));
    }

    void send(Job job, String type, String subject) {
        String to = Optional.ofNullable(job.request().mail())
                .map(Mail::to)
                .orElse(job.origin().user().name());
        if (isAddress(to)) {
            senders.computeIfAbsent(job.origin().user().uid(), _ -> newSender())
                    .execute(() -> find().ifPresent(program -> run(
                            job.origin().user(),
                            List.of(program, "-s", Text.printable(subject), to),
                            variables(job, type),
                            Text.printable(subject))));
        }
    }

    /** It has a thread only while it has mail. */
    private static ExecutorService newSender() {
        return new ThreadPoolExecutor(
                0,
                1,
                1,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                Thread.ofPlatform().name("mail").daemon().factory());
    }

    /** A mail program would take "-x" for an option, "|x" for a command and "/x" for a file. */
    private static boolean isAddress(String to) {
        return to.matches("\\w[\\w.@+%='-]*(,\\w[\\w.@+%='-]*)*");
    }

    private Optional<String> find() {
        String chosen = setting.site().policy().mailProgram();
        return (chosen == null ? USUAL : List.of(chosen))
                .stream()
                        .filter(path -> path.startsWith("/") && Files.isExecutable(Disk.path(path)))
                        .findFirst();
    }

    private Map<String, String> variables(Job job, String type) {
        var variables = new HashMap<String, String>();
        variables.put("PATH", setting.release().commands() + ":/usr/local/bin:/usr/bin:/bin:/usr/sbin");
        variables.put("SLURM_CLUSTER_NAME", setting.site().name());
        variables.put("SLURM_JOB_ID", job.id().toString());
        variables.put("SLURM_JOBID", job.id().toString());
        variables.put("SLURM_JOB_NAME", Text.printable(job.request().name()));
        variables.put("SLURM_JOB_USER", job.origin().user().name());
        variables.put("SLURM_JOB_PARTITION", job.demand().partition());
        variables.put("SLURM_JOB_NODELIST", JobText.nodeList(job));
        variables.put("SLURM_JOB_STATE", job.state().name());
        variables.put("SLURM_JOB_MAIL_TYPE", type);
        variables.put("SLURM_JOB_WORK_DIR", Text.printable(job.request().folder()));
        return variables;
    }

    /** The body repeats the subject, since some programs will not send an empty one. */
    private void run(User owner, List<String> command, Map<String, String> variables, String body) {
        ProcessBuilder mail = setting.isShared()
                ? asOwner(owner)
                : new ProcessBuilder(command)
                        .redirectOutput(ProcessBuilder.Redirect.INHERIT)
                        .redirectError(ProcessBuilder.Redirect.INHERIT);
        mail.environment().putAll(variables);
        try {
            Process process = mail.start();
            try (OutputStream input = process.getOutputStream()) {
                if (setting.isShared()) {
                    input.write(Frame.encode(Owners.frames(setting, "", owner, null)));
                    input.write(Frame.encode(List.of(Frame.ofAll("arguments", command))));
                }
                input.write(Text.encode(body + "\n"));
            } catch (IOException unread) {
                // A program need not read the body.
            }
            if (!process.waitFor(PATIENCE)) {
                process.destroyForcibly();
            } else if (process.exitValue() != 0) {
                throw new IOException(command.getFirst() + " exited with " + process.exitValue());
            }
        } catch (IOException | InterruptedException failure) {
            System.getLogger("berth")
                    .log(
                            System.Logger.Level.WARNING,
                            "cannot send mail for " + owner.name() + ": " + failure.getMessage());
        }
    }

    /** The owner's own settings may steer the program, so it gets no way into the service's log. */
    private ProcessBuilder asOwner(User owner) {
        var shepherd = new ProcessBuilder(setting.release().shepherd().toString(), "--as-owner")
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        String home = Users.entry(owner.uid()).map(Users.Entry::home).orElse("/");
        shepherd.environment().putAll(Map.of("HOME", home, "USER", owner.name(), "LOGNAME", owner.name()));
        return shepherd;
    }
}
