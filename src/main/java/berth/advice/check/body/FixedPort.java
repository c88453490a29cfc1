package berth.advice.check.body;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

final class FixedPort implements BodyRule {
    /** Below the ports that Linux hands out by itself. */
    private static final String OWN_PORT = "$((20000 + SLURM_JOB_ID % 10000))";

    private static final Pattern PORT = Pattern.compile("[1-9]\\d{2,4}");
    private static final Pattern ENDPOINT = Pattern.compile(":([1-9]\\d{2,4})\"?$");

    private record Port(String number, Span place, Optional<Fix> fix) {}

    @Override
    public String code() {
        return "fixed-port";
    }

    @Override
    public String manual() {
        return """
                The job may share its node, and its workers meet on a fixed port: `MASTER_PORT`, or a launcher's \
                `--master_port`, `--main_process_port` or `--rdzv_endpoint`. A second such job there fails with "address \
                already in use", or joins the first. Make the port from the job's id.""";
    }

    @Override
    public Stream<Finding> check(Subject subject, Body body) {
        if (JobShape.of(subject).filter(JobShape::sharesNodes).isEmpty()) {
            return Stream.empty();
        }
        Stream<Port> variables = body.lastingSettings("MASTER_PORT")
                .flatMap(setting -> setting.value().filter(PORT.asMatchPredicate()).stream()
                        .map(number -> new Port(number, setting.span(), Optional.of(setting.changedTo(OWN_PORT)))));
        Stream<Port> options =
                body.certain().filter(call -> call.kind() == Call.Kind.TRAINER).flatMap(call -> ports(subject, call));
        // Later uses mostly follow from the first, through a variable.
        return Stream.concat(variables, options)
                .limit(1)
                .map(port -> finding(
                                port.place(),
                                "port %s is fixed, and the job may share its node".formatted(port.number()))
                        .note("two jobs on one node cannot both listen on it")
                        .help("make it from the job's id", port.fix()));
    }

    private static Stream<Port> ports(Subject subject, Call call) {
        Stream<Port> plain = call.options().get("master-port", "main-process-port").stream()
                .flatMap(option -> option.value().filter(PORT.asMatchPredicate()).stream()
                        .map(number -> new Port(
                                number, call.place(option.span()), call.editable(option.changedTo(OWN_PORT)))));
        Stream<Port> endpoint = call.options().get("rdzv-endpoint").stream()
                .filter(_ -> call.quotedIn() == null)
                .flatMap(option -> ENDPOINT.matcher(option.span().in(subject.text()))
                        .results()
                        .map(match -> {
                            var digits = new Span(
                                    option.span().start() + match.start(1),
                                    option.span().start() + match.end(1));
                            return new Port(match.group(1), option.span(), Optional.of(Fix.replace(digits, OWN_PORT)));
                        }));
        return Stream.concat(plain, endpoint);
    }
}
