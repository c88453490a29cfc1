package berth.advice.check.body;

import berth.slurm.option.Option;
import berth.slurm.option.StepOptions;
import java.util.List;
import java.util.Optional;

/** Which of a program's options take values, which is all that it takes to find where they end. */
interface OptionSyntax {
    /**
     * How one option is written.
     *
     * @param lead the word as typed, up to its value
     * @param values how many of the next words it takes, unless its value is attached
     */
    record Form(String name, String lead, boolean attached, int values) {}

    OptionSyntax SRUN = OptionSyntax::srun;

    /** Those of Open MPI and of Hydra, which is MPICH's and Intel's. */
    OptionSyntax MPIRUN = listed(
            "l|v|q|oversubscribe|use-hwthread-cpus|report-bindings|display-(map|allocation)|tag-output|allow-run-as-root|prepend-rank|print-rank-map|genvall|envall",
            "n|np|c|N|ppn|perhost|npernode|npersocket|x|(map|rank)-by|bind-to|binding|wdir|f|hostfile|machinefile|H|hosts?|rankfile|bootstrap|launcher|iface",
            "g?mca|g?env");

    /** Those of torchrun, accelerate and deepspeed. */
    OptionSyntax TRAINER = flags(
            "m|q|module|standalone|run-path|(no|use)-[\\w-]+|cpu|tpu|multi-gpu|ipex|debug|quiet|same-network|enable-cpu-affinity|force-multi|save-pid|elastic-training|bind-cores-to-rank");

    OptionSyntax DOCKER = flags("[dit]+|P|rm|init|detach|interactive|tty|privileged|read-only");

    /** Those of Apptainer and Singularity. */
    OptionSyntax APPTAINER = listed(
            "e|c|C|nv|nvccli|rocm|cleanenv|contain(all)?|compat|fakeroot|no-home|writable(-tmpfs)?",
            "B|H|W|o|bind|home|workdir|overlay|env|env-file|pwd|mount",
            "");

    /** Empty if it cannot be told what the option takes. {@code typed} starts with a dash. */
    Optional<Form> form(String typed);

    /** Each list is a regular expression of names. */
    static OptionSyntax listed(String flags, String withValue, String withTwo) {
        return typed -> {
            String name = nameOf(typed);
            int values = List.of(flags, withValue, withTwo).stream()
                    .map(name::matches)
                    .toList()
                    .indexOf(true);
            return values < 0 && !typed.contains("=") ? Optional.empty() : Optional.of(plain(typed, name, values));
        };
    }

    /** Every other option takes a value. */
    static OptionSyntax flags(String flags) {
        return listed(flags, ".*", "");
    }

    private static Optional<Form> srun(String typed) {
        if (typed.startsWith("--")) {
            return longOption(nameOf(typed))
                    .map(option -> plain(typed, option.name(), values(option)))
                    .or(() -> typed.contains("=") ? Optional.of(plain(typed, nameOf(typed), 0)) : Optional.empty());
        }
        // A run of letters could hide any option behind its first.
        return StepOptions.SRUN.options().stream()
                .filter(option -> !option.letter().isEmpty() && typed.startsWith(option.letter(), 1))
                .filter(option -> typed.length() == 2 || option.takes() != Option.Takes.NOTHING)
                .map(option -> new Form(option.name(), typed.substring(0, 2), typed.length() > 2, values(option)))
                .findFirst();
    }

    private static Optional<Option> longOption(String typed) {
        List<Option> completions = StepOptions.SRUN.options().stream()
                .filter(option -> option.longNames().stream().anyMatch(name -> name.startsWith(typed)))
                .toList();
        return completions.stream()
                .filter(option -> completions.size() == 1 || option.longNames().contains(typed))
                .findFirst();
    }

    private static int values(Option option) {
        return option.takes() == Option.Takes.VALUE ? 1 : 0;
    }

    private static Form plain(String typed, String name, int values) {
        int equals = typed.indexOf('=');
        return new Form(name, equals < 0 ? typed : typed.substring(0, equals + 1), equals >= 0, values);
    }

    private static String nameOf(String typed) {
        return typed.substring(typed.startsWith("--") ? 2 : 1).split("=", 2)[0].replace('_', '-');
    }
}
