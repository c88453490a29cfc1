package berth.embedded;

import berth.model.Job;
import berth.model.Mail;
import berth.model.Problem;
import berth.model.Text;
import berth.os.Disk;
import berth.slurm.JobText;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Sends mail as Slurm does: {@code PROGRAM -s SUBJECT ADDRESS}, with the job's facts in variables. */
final class MailProgram {
    private static final List<String> USUAL =
            List.of("/usr/bin/mail", "/bin/mail", "/usr/local/bin/mail", "/usr/bin/mailx");
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Setting setting;

    /** One at a time, so that mails keep their order and a large array cannot flood the machine with processes. */
    private final ExecutorService sender = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().name("mail").daemon().factory());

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
            sender.execute(() -> find().ifPresent(program -> run(
                    new ProcessBuilder(program, "-s", Text.printable(subject), to),
                    variables(job, type),
                    Text.printable(subject))));
        }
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

    /** The body repeats the subject, since some programs will not send an empty one. Complaints go to the service's log. */
    private static void run(ProcessBuilder command, Map<String, String> variables, String body) {
        command.environment().putAll(variables);
        try {
            Process process = command.redirectOutput(ProcessBuilder.Redirect.INHERIT)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            try (OutputStream input = process.getOutputStream()) {
                input.write(Text.encode(body + "\n"));
            } catch (IOException unread) {
                // A program need not read the body.
            }
            if (!process.waitFor(PATIENCE)) {
                process.destroyForcibly();
            }
        } catch (IOException | InterruptedException failure) {
            System.getLogger("berth").log(System.Logger.Level.WARNING, "cannot send mail", failure);
        }
    }
}
