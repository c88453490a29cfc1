package berth.cluster.sampling;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A sample file's name: "12_3.0.gpu01" is the first run of that task, on that node. */
record SampleName(String job, int restarts, String node) {
    private static final Pattern FORM = Pattern.compile("(\\d{1,18}(?:_\\d{1,9})?)\\.(\\d{1,9})\\.([^/]+)");

    static SampleName of(Post post) {
        return new SampleName(post.job(), post.restarts(), post.node());
    }

    static Optional<SampleName> parse(String name) {
        Matcher parts = FORM.matcher(name);
        return parts.matches()
                ? Optional.of(new SampleName(parts.group(1), Integer.parseInt(parts.group(2)), parts.group(3)))
                : Optional.empty();
    }

    @Override
    public String toString() {
        return job + "." + restarts + "." + node;
    }
}
