package berth.advice.check.body;

import static java.util.stream.Collectors.joining;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import berth.advice.check.body.Call.Kind;
import berth.advice.shell.Word;
import berth.model.Partition;
import berth.model.Site;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

final class NoGpuRequested implements BodyRule {
    private static final Pattern PROGRAMS = Pattern.compile(
            "(nvidia|rocm|amd|hl|xpu)-smi|xpumcli|deviceQuery|compute-sanitizer|cuda-memcheck|ncu|nvprof|pmemd\\.cuda.*|deepspeed");
    private static final Pattern ARGUMENTS = Pattern.compile(
            "(?<!\\S)(--nv|--rocm|--multi[_-]gpu|(--)?(\\w+\\.)?(device|accelerator|nproc[_-]per[_-]node)[= ](cuda|gpu|xpu|hpu)(:\\d+)?|-(nb|pme|sf) gpu)(?!\\S)");
    private static final Pattern PYTHON = Pattern.compile("\\.cuda\\(\\)|(\\.to\\(|device=)['\"](cuda|xpu|hpu)");

    /** Such a program's arguments may be for a job that it submits. */
    private static final Pattern SUBMITS = Pattern.compile("(?i)submit|slurm|sbatch");

    /** A sign that the script needs a GPU. {@code what} names it in the finding. */
    private record Use(Span place, String what) {}

    @Override
    public String code() {
        return "no-gpu-requested";
    }

    @Override
    public String manual() {
        return """
                The script runs something that needs a GPU, and the job asks for none, so it will find none. The signs \
                are a vendor's tool such as `nvidia-smi`, an argument such as `--device cuda` or `--nv`, a program that \
                the script built with `nvcc` or `hipcc`, and a device mask. Loading a module or compiling is no sign, and \
                a job that gets whole nodes has their GPUs. Add `--gres=gpu:1`.""";
    }

    @Override
    public Stream<Finding> check(Subject subject, Body body) {
        return JobShape.of(subject).filter(job -> job.placed() && !job.hasGpus()).stream()
                .flatMap(job -> uses(body)
                        .limit(1)
                        .map(use -> advise(
                                finding(use.place(), use.what() + " needs a GPU, and the job asks for none"),
                                subject,
                                job)));
    }

    private static Finding advise(Finding finding, Subject subject, JobShape job) {
        Fix ask = subject.set("gres", "gpu:1");
        if (job.devices().findAny().isPresent()) {
            return finding.note("a job sees only the GPUs that it asks for, even on a node that has some")
                    .help("ask for one", ask);
        }
        Site site = subject.layout().orElseThrow().site();
        List<String> withGpus = site.openPartitions().stream()
                .filter(partition -> site.hasDevices(partition))
                .map(Partition::name)
                .toList();
        return withGpus.isEmpty()
                ? finding.note("this target has no GPUs")
                : finding.note("the partitions that have GPUs: " + String.join(", ", withGpus))
                        .help(
                                "ask for one, in such a partition",
                                subject.set("partition", withGpus.getFirst()).and(ask));
    }

    private static Stream<Use> uses(Body body) {
        Set<String> built =
                body.certain().flatMap(NoGpuRequested::kernelProgram).collect(Collectors.toSet());
        Stream<Use> masks = Payload.of(body).isEmpty()
                ? Stream.empty()
                : FixedMask.in(body).map(mask -> new Use(mask.setting().span(), "a program under " + mask.variable()));
        return Stream.concat(
                body.certain().flatMap(call -> sign(call, built).map(what -> new Use(call.place(), what)).stream()),
                masks);
    }

    private static Optional<String> sign(Call call, Set<String> built) {
        if (call.arguments().stream().anyMatch(word -> word.is("--version") || word.is("--help") || word.is("-h"))) {
            return Optional.empty();
        }
        if (PROGRAMS.matcher(call.name()).matches() || built.contains(call.name())) {
            return Optional.of(call.name());
        }
        if (call.options().has("gpus", "gpus-per-node", "gpus-per-task") && call.kind() != Kind.TRAINER) {
            return call.options()
                    .get("gpus", "gpus-per-node", "gpus-per-task")
                    .filter(option ->
                            option.count().isPresent() || option.value().equals(Optional.of("all")))
                    .map(option -> call.name() + " --" + option.name());
        }
        String line = call.ownArguments().stream().map(Word::outline).collect(joining(" "));
        if (Payload.isChore(call)
                || call.is("", "ssh", "salloc")
                || SUBMITS.matcher(call.name() + " " + line).find()) {
            return Optional.empty();
        }
        if (Calls.isPython(call.name()) && PYTHON.matcher(line).find() && !line.contains("is_available")) {
            return Optional.of("this Python");
        }
        return ARGUMENTS.matcher(line).results().findFirst().map(match -> call.name() + " " + match.group());
    }

    /** The program that this call compiles for a GPU. */
    private static Stream<String> kernelProgram(Call call) {
        List<Word> words = call.arguments();
        return call.is("nvcc", "hipcc")
                        && words.stream().anyMatch(word -> word.fileName().matches(".*\\.(cu|hip)"))
                ? IntStream.range(1, words.size())
                        .filter(i -> words.get(i - 1).is("-o"))
                        .mapToObj(i -> words.get(i).fileName())
                        .filter(name -> !name.isEmpty())
                : Stream.empty();
    }
}
