package berth.slurm.option;

import berth.model.Caller;
import berth.model.Problem;
import berth.model.Text;
import berth.slurm.Denial;
import berth.slurm.HostList;
import berth.slurm.JobRefs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The options that name nodes: in a list, or in a file with a list on each line. */
record NodeOptions(Arguments options, Caller caller, UserFiles files) {
    private static final Pattern REPEATED = Pattern.compile("(.+)\\*([1-9]\\d{0,4})");

    /** In the order given, with a node as often as it is named. */
    List<String> listed() {
        Optional<String> option = options.lastOf("nodelist", "nodefile");
        if (option.isEmpty()) {
            return caller.variable("SLURM_HOSTFILE")
                    .map(path -> new Word(path, "$SLURM_HOSTFILE").read(this::inFile))
                    .orElse(List.of());
        }
        return options.value(option.get(), option.get().equals("nodefile") ? this::inNodefile : this::inListOrFile)
                .orElseThrow();
    }

    List<String> excluded() {
        return options.value("exclude", this::inListOrFile).orElse(List.of());
    }

    private List<String> inListOrFile(String text) {
        return text.contains("/") ? inFile(text) : text.isEmpty() ? List.of() : inList(text);
    }

    private List<String> inNodefile(String path) {
        try {
            return inFile(path);
        } catch (Problem problem) {
            throw new BadOption(BadOption.Kind.VALUE, problem.getMessage() + "\nInvalid --nodefile node file");
        }
    }

    private List<String> inFile(String path) {
        String text;
        try {
            text = files.text(caller.absolute(path));
        } catch (IOException failure) {
            throw new Problem("slurm_allocate_resources error opening file " + Text.printable(path) + ", "
                    + failure.getMessage());
        }
        var names = new ArrayList<String>();
        for (String item : JobRefs.split(text.replaceAll("^\uFEFF|#.*", "").replaceAll("\\s+", ","))) {
            Matcher repeated = REPEATED.matcher(item);
            if (repeated.matches()) {
                List<String> once = inList(repeated.group(1));
                int times = Integer.parseInt(repeated.group(2));
                HostList.checkCount((long) once.size() * times);
                once.forEach(name -> names.addAll(Collections.nCopies(times, name)));
            } else if (!item.isEmpty()) {
                names.addAll(inList(item));
            }
            HostList.checkCount(names.size());
        }
        if (names.isEmpty()) {
            throw new Problem("Hostlist is empty!\n" + Text.shownWord(path) + " names no node");
        }
        return names;
    }

    private static List<String> inList(String text) {
        try {
            return HostList.expand(text);
        } catch (Problem problem) {
            throw new Denial(Denial.NODE_NAME, problem.getMessage());
        }
    }
}
