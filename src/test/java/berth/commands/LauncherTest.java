package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** ./berth and the scripts behind it. Downloads come from stand-ins. */
class LauncherTest {
    private static final String BARE_MACHINE = """
            mkdir bin
            for tool in bash dirname readlink grep head mkdir rm touch flock uname tar gzip find sha256sum; do ln -s $(type -P $tool) bin; done
            mkdir -p jdk/bin; install -m 755 /dev/null jdk/bin/javac; cp jdk/bin/{javac,jlink}; echo 'JAVA_VERSION="25.0.3"' >jdk/release
            cp -r jdk old; echo 'JAVA_VERSION="17.0.2"' >old/release
            tool() { printf '#!/bin/bash\\nPATH=/usr/bin:/bin\\n%s\\n' "$2" >bin/$1; chmod +x bin/$1; }
            jdk() { PATH=$PWD/bin:$PWD/old/bin JAVA_HOME=$PWD/old BERTH_JDK_FOLDERS=$1 "$PROJECT/scripts/jdk"; }
            """;

    @RegisterExtension
    final Lab lab = Lab.onThisMachine();

    @Test
    void itRunsAJobFromAnotherFolderThroughALink() {
        lab.out("ln -s \"$PROJECT\"/{berth,examples} .");
        assertThat(lab.out("./berth run examples/hello.sh")).contains("Hello from job 1", "step 3 of 3");
    }

    @Test
    void anInstalledJdk25IsFoundBehindAnOlderOne() {
        assertThat(lab.out(BARE_MACHINE + "jdk $PWD")).isEqualTo(lab.folder() + "/jdk\n");
    }

    @Test
    void withNoneItIsFetchedOnceFromCondaForge() {
        Lab.Result result = lab.run(
                BARE_MACHINE + "tool micromamba 'echo \"$*\"; mkdir -p $5/lib; cp -r jdk $5/lib/jvm'; jdk; jdk");
        assertThat(result.out()).isEqualTo((lab.home() + "/cache/jdk-25/lib/jvm\n").repeat(2));
        assertThat(result.err())
                .containsOnlyOnce("no JDK 25 is installed")
                .contains("--channel conda-forge openjdk=25");
    }

    @Test
    void withoutCondaTemurinsArchiveMustMatchItsChecksum() {
        String server = BARE_MACHINE + """
                tar -czf archive jdk
                tool curl 'case ${*: -1} in *.sha256.txt) sha256sum $SUMMED ;; *) cat archive ;; esac'
                SUMMED=old/release jdk || ls $BERTH_HOME/cache
                SUMMED=archive jdk
                """;
        Lab.Result result = lab.run(server);
        assertThat(result.err()).containsOnlyOnce("does not match its checksum");
        assertThat(result.out()).isEqualTo("jdk.lock\n" + lab.home() + "/cache/jdk-25\n");
    }

    @Test
    void allMissingPrerequisitesAreNamedAtOnce() {
        Lab.Result result = lab.run(BARE_MACHINE + "rm bin/tar; PATH=$PWD/bin \"$PROJECT/scripts/prerequisites\"");
        assertThat(result.status()).isOne();
        assertThat(result.err()).contains("a C compiler", "curl or wget", "apt-get install gcc libc6-dev curl tar\n");
    }
}
