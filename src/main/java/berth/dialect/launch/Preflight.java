package berth.dialect.launch;

import berth.advice.check.FileObstacles;
import berth.engine.TargetFiles;
import berth.model.Program;
import berth.model.Request;
import berth.slurm.option.BatchScript;
import java.util.Optional;
import java.util.stream.Stream;

/** Refuses at submit what would otherwise fail only after the job had waited its turn. */
final class Preflight {
    private final FileObstacles obstacles;

    Preflight(TargetFiles host) {
        this.obstacles = new FileObstacles(host);
    }

    void checkFolder(String folder) {
        refuse(obstacles.toFolder(folder));
    }

    void checkStreams(Request request, Request.Streams streams, String user) {
        Stream.of(streams.output(), streams.error())
                .distinct()
                .forEach(pattern -> refuse(obstacles.toOutput(pattern, request, user)));
        refuse(obstacles.toInput(streams.input(), request, user));
    }

    void checkInterpreter(BatchScript script, Program program) {
        refuse(obstacles.toInterpreter(script, program));
    }

    void checkCommand(String command, Program program) {
        refuse(obstacles.toCommand(command, program));
    }

    private static void refuse(Optional<FileObstacles.Obstacle> obstacle) {
        if (obstacle.isPresent()) {
            throw obstacle.get().problem();
        }
    }
}
