package berth.advice.check.modules;

import berth.advice.shell.Word;
import java.util.List;

/** Why a word of a load line fails. */
record LoadFailure(ModuleLine line, Word word, Cause cause) {
    sealed interface Cause {}

    record Unknown() implements Cause {}

    /**
     * @param first what to load before it, in order
     * @param choices how many ways there are to load it, of which this is the nearest
     * @param displaced whether later lines would unload or replace any of the first
     */
    record Needs(List<String> first, int choices, boolean displaced) implements Cause {}

    record Conflict(List<String> loaded) implements Cause {}

    String name() {
        return word.prefix();
    }
}
