package berth.advice.check.body;

import berth.advice.check.Fix;
import berth.advice.check.Span;
import berth.advice.shell.Command;
import berth.advice.shell.Context;
import berth.advice.shell.Word;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A program that the script starts, itself or through others: {@code time srun torchrun train.py} is three calls.
 *
 * @param name without its folder, and "" if it is unknown; "torchrun" for {@code python -m torch.distributed.run}
 * @param words the program and all that follows it
 * @param quotedIn the string of a {@code bash -c} that holds it, in which case its words have no place in the script
 */
record Call(
        String name,
        Kind kind,
        List<Word> words,
        CallOptions options,
        Command command,
        @Nullable Call parent,
        @Nullable Word quotedIn) {
    enum Kind {
        /** It only runs the program that follows, as {@code time} does. */
        WRAPPER,
        SRUN,
        MPIRUN,
        /** It starts a worker for each GPU of its node: torchrun, accelerate or deepspeed. */
        TRAINER,
        DOCKER,
        OTHER
    }

    boolean is(String... names) {
        return List.of(names).contains(name);
    }

    List<Word> arguments() {
        return words.subList(1, words.size());
    }

    /** Without the program that it starts, where that is a call of its own. */
    List<Word> ownArguments() {
        return kind == Kind.TRAINER || kind == Kind.DOCKER
                ? arguments()
                : words.subList(1, words.size() - options.operands().size());
    }

    boolean certain() {
        return command.certain() && !command.in(Context.TESTED) && (parent == null || parent.certain());
    }

    /** The nearest call of that kind which starts this one. */
    Optional<Call> under(Kind wanted) {
        return parent == null ? Optional.empty() : parent.kind == wanted ? Optional.of(parent) : parent.under(wanted);
    }

    /** The call that the script makes itself. */
    Call outermost() {
        return parent == null ? this : parent.outermost();
    }

    /** Where the program is named. */
    Span place() {
        return place(Span.of(words.getFirst()));
    }

    Span place(Span span) {
        return quotedIn == null ? span : Span.of(quotedIn);
    }

    /** The correction, if this call's words can be changed. */
    Optional<Fix> editable(Fix fix) {
        return quotedIn == null ? Optional.of(fix) : Optional.empty();
    }
}
