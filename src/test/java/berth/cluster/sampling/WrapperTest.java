package berth.cluster.sampling;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A wrapped script is run as Slurm would run it, and must do what the original does. */
class WrapperTest {
    private static final String BASH = """
            #!/bin/bash -e
            #SBATCH --time=5

              # it's \\
            trap 'echo warned' USR1
            echo "$0 $LINENO $- $#" "$@"; cksum <"$0"; cat; greet; env | sort; ls /proc/$$/fd; grep ^Sig[BI] /proc/self/status
            sleep 0 & wait; kill -USR1 $$
            printf '%s\\n' 'caf\udce9 \001 $(x) `y` \\'
            no-such-command
            """;

    private static final String PYTHON = """
            #!/usr/bin/env python3
            #SBATCH --time=5
            import os, sys
            print(sys.argv, __file__, sys.stdin.read(), sorted(set(os.environ) - {"_"}))
            raise ValueError("it's wrong")""";

    private static final String CSH = """
            #!/bin/tcsh -f
            #SBATCH --time=5
            echo $0 $#argv "$1"
            goto last
            echo skipped
            last:
            exit 7
            """;

    private static final String RUN = """
            greet() { echo hello; }; export -f greet
            echo 'echo from BASH_ENV' >env.sh; export BASH_ENV=env.sh
            chmod 500 job; echo input | "$PWD/job" 'a b' '$(c)' '' "'" 2>&1; echo status $?; rm -f job
            """;

    @RegisterExtension
    final Lab lab = Lab.onThisMachine().asUser();

    @ParameterizedTest
    @ValueSource(strings = {BASH, PYTHON, CSH})
    void aScriptCannotTellThatItWasWrapped(String script) {
        lab.needProgram("tcsh");
        lab.needProgram("python3");
        lab.write("job", script);
        String plain = lab.run(RUN).out();
        lab.write("sampler", "echo noise; echo noise >&2; printf %s \"$NOTE\" >note; mv note started; exec sleep 600");
        lab.write("job", wrap(script, lab.folder().resolve("sampler").toString()));

        assertThat(lab.run(RUN).out()).isEqualTo(plain).containsPattern("a b(?s).*status [1-9]");
        assertThat(lab.out("await 'test -e started'; cat started")).isEqualTo("it's\n$(odd)");
    }

    @Test
    void aMissingSamplerAndACopyThatCannotBeWrittenDoNotStopIt() {
        lab.needProgram("python3");
        Lab.need(System.getProperty("user.name").equals("root"), "root");
        lab.write(
                "job",
                wrap("#!/usr/bin/env python3\nimport sys\nprint(sys.argv[1:], input()); sys.exit(3)\n", "/missing"));
        lab.asRoot("chown root job; chmod 555 job");

        assertThat(lab.run("echo input | ./job 'a b'")).isEqualTo(new Lab.Result(3, "['a b'] input\n", ""));
    }

    @Test
    void theDirectivesKeepTheirLines() {
        assertThat(wrap(BASH, "s").lines().skip(1).limit(3))
                .containsExactlyElementsOf(BASH.lines().skip(1).limit(3).toList());
    }

    @Test
    void whatSlurmRefusesOrHasNothingToRunIsLeftAlone() {
        assertThat(List.of(
                        "",
                        "true\n",
                        "#!\ntrue\n",
                        "#!/bin/sh\n# nothing\n",
                        "#!/bin/sh\r\ntrue\r\n",
                        "#!/bin/sh\n\0",
                        wrap(CSH, "s")))
                .allSatisfy(script ->
                        assertThat(Wrapper.wrap(script, "s", Map.of())).isEmpty());
    }

    private static String wrap(String script, String sampler) {
        return Wrapper.wrap(script, sampler, Map.of("NOTE", "it's\n$(odd)")).orElseThrow();
    }
}
