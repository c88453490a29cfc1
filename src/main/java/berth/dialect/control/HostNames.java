package berth.dialect.control;

import static java.util.stream.Collectors.joining;

import berth.dialect.Call;
import berth.dialect.UnprefixedProblem;
import berth.model.Problem;
import berth.model.Text;
import berth.slurm.HostList;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** scontrol's conversions between folded lists and plain names, which need not be this site's. */
record HostNames(Call call) {
    private static final int LARGEST_FILE_BYTES = 4 << 20;

    /** A name on each line. With no list, those of the job that the caller is in. */
    String expanded(Optional<String> list) {
        String text = list.or(() -> call.caller().variable("SLURM_NODELIST"))
                .or(() -> call.caller().variable("SLURM_JOB_NODELIST"))
                .orElseThrow(
                        () -> new Problem("host list is empty\ngive one, such as gpu[01-04], or run this in a job"));
        return names(text).stream().map(name -> call.shown(name) + "\n").collect(joining());
    }

    /** A list that begins with "/" names a file of names. */
    String folded(Optional<String> list, boolean sorted) {
        String text = list.orElseThrow(() -> new UnprefixedProblem(
                "invalid encode argument\nscontrol: give a list of names, or the full path of a file of them"));
        List<String> names = names(text.startsWith("/") ? read(text) : text);
        return call.shown(HostList.fold(sorted ? HostList.sorted(names) : names)) + "\n";
    }

    private static List<String> names(String text) {
        String list = Stream.of(text.split("[\\s,\uFEFF]+"))
                .filter(item -> !item.isEmpty())
                .collect(joining(","));
        return list.isEmpty() ? List.of() : HostList.expand(list);
    }

    private String read(String path) {
        try {
            byte[] content = call.relay().read(path, LARGEST_FILE_BYTES + 1);
            if (content.length > LARGEST_FILE_BYTES) {
                throw new Problem("a file of host names may be 4 MB at most");
            }
            return Text.decode(content);
        } catch (IOException failure) {
            throw new UnprefixedProblem("Can not open " + Text.printable(path) + "\nscontrol: " + failure.getMessage());
        }
    }
}
