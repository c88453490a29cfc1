package berth.advice.check.site;

import berth.advice.check.Draft;
import berth.advice.check.Subject;
import berth.engine.Layout;
import berth.model.Refusal;
import berth.model.Request;
import berth.model.Reservation;
import berth.model.Site;
import berth.model.Upkeep;
import berth.model.User;
import berth.schedule.Admission;
import berth.site.SiteFile;
import berth.slurm.option.Arguments;
import berth.slurm.option.BatchScript;
import berth.slurm.option.JobOptions;
import berth.slurm.option.Requests;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** A site with every kind of limit, for a user named ada. */
public final class Campus {
    private static final String FILE = """
            version = 1
            max_array_size = 1001

            [[nodes]]
            names = "cpu[1-3]"
            cpus = 32
            sockets = 2
            memory = "120G"
            features = ["ib"]

            [[nodes]]
            names = "gpu[1-4]"
            cpus = 24
            memory = "200G"
            gpus = 4
            gpu_type = "p100"

            [[nodes]]
            names = "big1"
            cpus = 64
            memory = "500G"
            gpus = 2
            gpu_type = "a100"
            features = ["ib", "nvlink"]

            [[nodes]]
            names = "gaudi[1-2]"
            cpus = 80
            memory = "900G"
            gpus = 8
            gpu_type = "gaudi2"
            gpu_vendor = "gaudi"

            [[partitions]]
            name = "normal"
            nodes = "cpu[1-3]"
            default = true
            max_time = "7-00:00:00"
            max_nodes = 2

            [[partitions]]
            name = "accel"
            nodes = "gpu[1-4]"
            max_time = "2-00:00:00"
            tier = 2

            [[partitions]]
            name = "scavenge"
            nodes = "gpu[1-4],big1"
            max_time = "3-00:00:00"
            default_time = "10"
            preemption = "requeue"

            [[partitions]]
            name = "habana"
            nodes = "gaudi[1-2]"
            max_time = "1-00:00:00"
            qos = ["cards"]

            [[accounts]]
            name = "physics"
            qos = ["normal", "cards"]

            [[accounts]]
            name = "course"
            qos = ["normal", "devel"]

            [[accounts]]
            name = "staff"
            users = ["root"]

            [[qos]]
            name = "devel"
            max_time = "2:00:00"
            max_submitted_per_user = 10
            per_job = { gpus = 2, cpus = 16 }

            [[qos]]
            name = "cards"
            """;

    public static final Layout LAYOUT = read();

    private Campus() {}

    public static Draft script(String... options) {
        return Draft.of(Stream.concat(Stream.of(options).map(option -> "#SBATCH " + option), Stream.of("true"))
                        .toArray(String[]::new))
                .on(LAYOUT);
    }

    /** As sbatch would answer, without the checker's lenient reading. */
    public static boolean admits(Subject subject) {
        Arguments options = JobOptions.merge(
                JobOptions.SBATCH.parse(subject.commandLine().words()),
                subject.caller(),
                new BatchScript("job.sh", subject.text()),
                _ -> {});
        Request request =
                new Requests(options, subject.caller(), subject.host()::read, _ -> {}).read(Request.Kind.SBATCH, "job");
        try {
            return !Admission.of(request, LAYOUT.user(), LAYOUT.site(), LAYOUT.upkeep())
                    .demands()
                    .isEmpty();
        } catch (Refusal refusal) {
            return false;
        }
    }

    private static Layout read() {
        try {
            Path file = Files.writeString(Files.createTempFile("campus", ".toml"), FILE);
            Site site = SiteFile.read(file);
            Files.delete(file);
            Instant now = Instant.parse("2030-01-07T09:00:00Z");
            var workshop = new Reservation(
                    "workshop",
                    now,
                    now.plusSeconds(86_400),
                    List.of("gpu1"),
                    "accel",
                    List.of(),
                    List.of("course"),
                    List.of());
            return new Layout(now, site, Upkeep.NONE.reserved(workshop), new User("ada", 1000, "ada", 1000));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
