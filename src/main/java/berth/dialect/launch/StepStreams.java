package berth.dialect.launch;

import berth.dialect.Attachment;
import berth.dialect.Call;
import berth.model.Job;
import berth.model.PathNames;
import berth.model.Step;
import berth.slurm.FilePattern;
import berth.slurm.option.Arguments;
import berth.slurm.option.Requests;
import java.util.Optional;

/** Where each of a step's tasks reads and writes, from {@code -i}, {@code -o}, {@code -e} and their like. */
record StepStreams(Call call, Arguments options, Job job, Step step) {
    static final String NOTHING = "/dev/null";

    Attachment attachment() {
        boolean terminal = new StepPrograms(call, options).hasTerminal();
        return new Attachment(
                call.engine().steps().socketOf(job, step),
                buffering(),
                Requests.appends(options).orElse(false),
                step.tasks().stream()
                        .map(task -> terminal ? onTerminal(task) : streams(task))
                        .toList());
    }

    /** Someone who watches one task wants its prompts and progress bars too. */
    private Attachment.Buffering buffering() {
        if (options.has("unbuffered")) {
            return Attachment.Buffering.NONE;
        }
        boolean watched =
                step.allocation().taskCount() == 1 && call.caller().terminals().output();
        return watched ? Attachment.Buffering.BYTES : Attachment.Buffering.LINES;
    }

    private static Attachment.Streams onTerminal(Step.Task task) {
        return new Attachment.Streams("", task.number() == 0 ? Attachment.TERMINAL : NOTHING, NOTHING, NOTHING);
    }

    private Attachment.Streams streams(Step.Task task) {
        int width = Integer.toString(step.allocation().taskCount() - 1).length();
        String label = options.has("label") ? ("%" + width + "d: ").formatted(task.number()) : "";
        String input = options.name("input").orElse("all");
        String output = options.name("output").orElse("all");
        // The relay's own input serves one reader as it is, unless it is a terminal, which a job must not hold.
        boolean oneReader =
                step.allocation().taskCount() == 1 || namedTask(input).isPresent();
        String own = oneReader && !call.caller().terminals().input() ? Attachment.OWN_INPUT : Attachment.COPIED_INPUT;
        return new Attachment.Streams(
                label,
                resolve(input, task, own),
                resolve(output, task, Attachment.OWN_OUTPUT),
                resolve(options.name("error").orElse(output), task, Attachment.OWN_ERROR));
    }

    private String resolve(String mode, Step.Task task, String own) {
        Optional<Integer> only = namedTask(mode);
        if (mode.equalsIgnoreCase("none")
                || only.filter(number -> number != task.number()).isPresent()) {
            return NOTHING;
        }
        if (only.isPresent() || mode.equalsIgnoreCase("all") || mode.equals("-")) {
            return own;
        }
        boolean isOutput = own.equals(Attachment.OWN_OUTPUT) || own.equals(Attachment.OWN_ERROR);
        if (isOutput && mode.matches("/dev/std(out|err)")) {
            return mode.endsWith("out") ? Attachment.OWN_OUTPUT : Attachment.OWN_ERROR;
        }
        // On Slurm a node opens the files that are its own, in the step's folder, and srun opens the others.
        String name = FilePattern.expand(mode, job, step, task);
        return FilePattern.tellsWritersApart(mode)
                ? PathNames.resolve(new StepPrograms(call, options).folder(), name)
                : call.caller().absolute(name);
    }

    /** A number that is not a task's is a file's name. */
    private Optional<Integer> namedTask(String mode) {
        return Optional.of(mode)
                .filter(text -> text.matches("\\d{1,6}"))
                .map(Integer::valueOf)
                .filter(number -> number < step.allocation().taskCount());
    }
}
