package berth.advice.check.header;

import berth.advice.check.Rule;
import java.util.List;

/** The rules about the file and its header, in the stages in which the checker runs them. */
public final class HeaderRules {
    /** If one of these finds something, there are no lines to check. */
    public static final List<Rule> TEXT = List.of(new NotAScript(), new CrLineEnds());

    /** If one of these does, the rest is checked as if it had been put right. */
    public static final List<Rule> ENCODING = List.of(new ByteOrderMark(), new DosLineEnds());

    /** Causes come before their effects, since an error hides what later rules find at its place. */
    public static final List<Rule> HEADER = List.of(
            new NoShebang(),
            new LookAlike(),
            new MisspeltDirective(),
            new SpacedDirective(),
            new LateDirective(),
            new OldDirective(),
            new BadInterpreter(),
            new UnexpandedVariable(),
            new OpenQuote(),
            new StrayWord(),
            new UnknownOption(),
            new UnsupportedOption(),
            new BadValue(),
            new Contradiction(),
            new NoEffect(),
            new MemoryUnit(),
            new ArrayOutput(),
            new MissingPath(),
            new OutputFolder());

    private HeaderRules() {}
}
