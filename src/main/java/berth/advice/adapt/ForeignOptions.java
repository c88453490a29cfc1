package berth.advice.adapt;

import berth.advice.check.Given;
import berth.advice.check.Subject;
import berth.slurm.option.JudgedOption;
import java.util.regex.Pattern;

/** The options that can only be about another cluster, whatever their values. */
record ForeignOptions(WorkingCopy copy) {
    /** The options of well-known plug-ins that look like typos of Slurm's own. */
    private static final Pattern PLUG_INS = Pattern.compile("(no-)?container-[\\w-]+");

    void drop() {
        Subject subject = copy.subject();
        subject.given().stream()
                .filter(ForeignOptions::isFromAPlugIn)
                .map(Given::name)
                .distinct()
                .forEach(option -> copy.drop(option, "it is not Slurm's own, and this target has no plug-ins"));
        copy.drop("licenses", "this target counts no licences");
        copy.drop("prefer", "this target has no optional features");
        String site = copy.attempt().site().name();
        if (subject.options().list("clusters").stream()
                .noneMatch(name -> name.equalsIgnoreCase(site) || name.equalsIgnoreCase("all"))) {
            copy.drop("clusters", "this target is " + site);
        }
        if (subject.given().stream()
                        .anyMatch(given -> given.name().equals("constraint")
                                && given.value().matches(".*[\\[*].*"))
                && subject.option("constraint").isEmpty()) {
            copy.drop("constraint", "this target takes no brackets or counts there");
        }
    }

    private static boolean isFromAPlugIn(Given given) {
        JudgedOption scanned = given.scanned();
        return scanned.verdict() == JudgedOption.Verdict.UNKNOWN
                && given.name().length() > 1
                && !scanned.complaint().contains("ambiguous")
                && !isATypo(given);
    }

    /** One such as "--gpu-per-node" stays, to be refused: without it the job would quietly lose its GPUs. */
    static boolean isATypo(Given given) {
        return given.scanned().verdict() == JudgedOption.Verdict.UNKNOWN
                && given.scanned().meant().isPresent()
                && !PLUG_INS.matcher(given.name()).matches();
    }
}
