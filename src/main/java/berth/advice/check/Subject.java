package berth.advice.check;

import berth.advice.shell.Script;
import berth.engine.Host;
import berth.engine.Layout;
import berth.engine.Order;
import berth.model.Caller;
import berth.model.PathNames;
import berth.model.Request;
import berth.slurm.option.Arguments;
import berth.slurm.option.JudgedOption;
import berth.slurm.option.LenientOptions;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/**
 * A script with all that surrounds it, as the rules see it. Each part is worked out when it is first needed.
 *
 * <p>An option that is mistaken is left out, so that the rest can still be judged. A rule that would blame its absence
 * asks {@link #lacks} or {@link #doubts} first, so that one mistake makes one finding.
 */
public final class Subject {
    /** Something that several rules need. Keep it in a constant, which is its key. */
    public interface Derived<T> {
        T from(Subject subject);
    }

    private static final Derived<List<Given>> GIVEN = Subject::readOptions;
    private static final Derived<LenientRequest> REQUEST = Subject::readRequest;
    private static final Derived<Set<String>> MISTAKEN = MistakenOptions::in;
    private static final Derived<Optional<Script>> BODY = subject -> Script.read(subject.text);
    private static final Derived<List<UnreadDirective>> UNREAD = UnreadDirective::in;
    private static final Derived<IntPredicate> COMMENTS = Comments::in;

    private final String name;
    private final String text;
    private final Arguments commandLine;
    private final Caller caller;
    private final Host host;
    private final Optional<Layout> layout;
    private final Lines lines;
    private final Header header;
    private final IdentityHashMap<Derived<?>, Object> derived = new IdentityHashMap<>();

    /** The command line has sbatch's options alone, as {@link berth.slurm.option.LenientOptions} reads them. */
    public Subject(String name, String text, Arguments commandLine, Caller caller, Host host, Optional<Layout> layout) {
        this.name = name;
        this.text = text;
        this.commandLine = commandLine;
        this.caller = caller;
        this.host = host;
        this.layout = layout;
        this.lines = new Lines(text);
        this.header = new Header(lines);
    }

    public Subject withText(String changed) {
        return new Subject(name, changed, commandLine, caller, host, layout);
    }

    public Subject withCommandLine(Arguments changed) {
        return new Subject(name, text, changed, caller, host, layout);
    }

    public Subject withCaller(Caller changed) {
        return new Subject(name, text, commandLine, changed, host, layout);
    }

    public Subject withLayout(Optional<Layout> changed) {
        return new Subject(name, text, commandLine, caller, host, changed);
    }

    public Arguments commandLine() {
        return commandLine;
    }

    /** As the user gave it. */
    public String name() {
        return name;
    }

    public String text() {
        return text;
    }

    public Lines lines() {
        return lines;
    }

    public Header header() {
        return header;
    }

    public Caller caller() {
        return caller;
    }

    public Host host() {
        return host;
    }

    /** Empty where the target cannot tell. */
    public Optional<Layout> layout() {
        return layout;
    }

    /** Whether berth's own engine will read the options. A real Slurm has more, and its plug-ins add others. */
    public boolean isForOwnQueue() {
        return layout.filter(known -> !known.site().isRealCluster()).isPresent();
    }

    /** Whether {@code --clusters} sends the job to a cluster other than the layout's. */
    public boolean isForAnotherCluster() {
        return !isForOwnQueue()
                && options().list("clusters").stream()
                        .anyMatch(cluster -> layout.filter(
                                        known -> known.site().name().equalsIgnoreCase(cluster))
                                .isEmpty());
    }

    /** For a trial of the job. */
    public Order order() {
        return new Order(
                        UUID.randomUUID().toString(),
                        caller,
                        commandLine,
                        LenientOptions.inForce(commandLine, caller, text),
                        Map.of())
                .asChecked();
    }

    /** Empty if it is no shell script, or cannot be read with certainty. */
    public Optional<Script> body() {
        return get(BODY);
    }

    /** Whether the "#" at this offset is sure to start a comment, and is no text in quotes or a here-document. */
    public boolean startsComment(int offset) {
        return get(COMMENTS).test(offset);
    }

    /** What looks like a directive, but is none to sbatch. */
    public List<UnreadDirective> unread() {
        return get(UNREAD);
    }

    /** Every option, sound or not, the weakest first: directives, then variables, then the command line. */
    public List<Given> given() {
        return get(GIVEN);
    }

    /** The option in force, by its full name. */
    public Optional<Given> option(String name) {
        return options().has(name) ? lastGiven(name) : Optional.empty();
    }

    /** The first of these that is in force. */
    public Optional<Given> anyOption(String... names) {
        return Stream.of(names).flatMap(each -> option(each).stream()).findFirst();
    }

    /** The sound option of this name that was given last, even if it clashes with another. */
    public Optional<Given> lastGiven(String name) {
        return given().reversed().stream()
                .filter(given -> isSound(given) && given.name().equals(name))
                .findFirst();
    }

    /** The place of the first of these that is in force, or else the whole job. */
    public Place placeOf(String... names) {
        return anyOption(names).map(Given::place).orElse(Place.WHOLE);
    }

    /** The options in force. */
    public Arguments options() {
        return get(REQUEST).options();
    }

    /** What the options in force ask for, before the target fills in its defaults. */
    public Request request() {
        return get(REQUEST).request();
    }

    /** The sets of options that sbatch refuses. One of each has been left out of {@link #options}. */
    public List<LenientRequest.Clash> clashes() {
        return get(REQUEST).clashes();
    }

    /** What sbatch would warn of as it reads the options in force. */
    public List<String> sbatchWarnings() {
        return get(REQUEST).warnings();
    }

    /** Whether the author tried to give any of these, and failed in a way that has its own finding. */
    public boolean doubts(String... names) {
        return header.isHeterogeneous() || Stream.of(names).anyMatch(get(MISTAKEN)::contains);
    }

    /** Whether the author neither gave any of these nor tried to. */
    public boolean lacks(String... names) {
        return anyOption(names).isEmpty() && !doubts(names);
    }

    /** Changes the option where it was given, or else adds a directive. An empty value is a flag's. */
    public Fix set(String option, String value) {
        return lastGiven(option)
                .map(given -> given.changedTo(value))
                .orElseGet(() -> addDirective(Given.word(option, value)));
    }

    private Fix addDirective(String options) {
        int offset = header.insertionPoint();
        boolean startsLine = offset == 0 || text.charAt(offset - 1) == '\n';
        return Fix.insert(offset, (startsLine ? "" : "\n") + "#SBATCH " + options + "\n");
    }

    @SuppressWarnings("unchecked") // Each value was made by its own key.
    public <T> T get(Derived<T> part) {
        Object value = derived.get(part);
        if (value == null) {
            value = part.from(this);
            derived.put(part, value);
        }
        return (T) value;
    }

    private List<Given> readOptions() {
        List<Given> written = header.options();
        List<Given> outside = Stream.concat(
                        JudgedOption.variables(caller).stream()
                                .map(scanned -> Header.outside(scanned, scanned.source())),
                        JudgedOption.commandLine(commandLine).stream()
                                .map(scanned -> Header.outside(scanned, "command line")))
                .toList();
        boolean slurmOnly = Stream.concat(written.stream(), outside.stream())
                .anyMatch(given -> given.name().equals("ignore-pbs"));
        return Stream.of(written, slurmOnly ? List.<Given>of() : header.foreignOptions(), outside)
                .flatMap(List::stream)
                .toList();
    }

    private LenientRequest readRequest() {
        var inForce = new LinkedHashMap<String, Arguments>();
        given().stream()
                .filter(Subject::isSound)
                .forEach(given -> inForce.putLast(given.name(), given.scanned().setting()));
        Arguments options =
                inForce.values().stream().reduce(Arguments.NONE, (weaker, stronger) -> stronger.over(weaker));
        return LenientRequest.of(options, caller, host::read, PathNames.nameOf(name));
    }

    private static boolean isSound(Given given) {
        return given.scanned().isSound();
    }
}
