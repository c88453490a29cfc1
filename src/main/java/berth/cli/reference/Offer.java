package berth.cli.reference;

import java.util.List;
import java.util.stream.Stream;

/** What a shell can offer for a value without running berth: some words, and what the shell itself can list. */
record Offer(List<String> words, Source source) {
    enum Source {
        NONE,
        FILES,
        FOLDERS,
        USERS
    }

    /** Goes by the value's label in the help. {@code sites} are the bundled ones. */
    static Offer forLabel(String label, List<String> sites) {
        return switch (label) {
            case "TARGET" ->
                new Offer(
                        Stream.concat(Stream.of("local", "slurm"), sites.stream())
                                .toList(),
                        Source.FILES);
            case "SITE" -> new Offer(sites, Source.FILES);
            case "FILE", "PATTERN", "SLURM_CONF", "GRES_CONF", Command.PROGRAM -> new Offer(List.of(), Source.FILES);
            case "FOLDER" -> new Offer(List.of(), Source.FOLDERS);
            case "USER" -> new Offer(List.of(), Source.USERS);
            default ->
                new Offer(
                        label.matches("[a-z0-9]+(\\|[a-z0-9]+)+") ? List.of(label.split("\\|")) : List.of(),
                        Source.NONE);
        };
    }
}
