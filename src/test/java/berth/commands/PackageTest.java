package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.SharedLab;
import berth.model.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** Each way to install, outside the checkout, with the main job run by a user who is not root. */
class PackageTest {
    private static final String HELLO = "Hello from job %d on ";

    /** {@code cached PID} says whether that JVM has accepted the ahead-of-time cache. */
    private static final String CACHED = """
            cached() { if grep -q lib/service.aot /proc/$1/maps; then echo cached; else echo not cached; fi; }
            """;

    /** {@code old LINES} runs them as ada, on a system that has only $GLIBC_228 and her home. */
    private static final String OLD_SYSTEM = """
            mkdir old; mount -t tmpfs -o mode=755 tmpfs old; mkdir -p old/{dev,etc,home/ada,lib64,opt,proc,sys,usr}
            mount --bind -o ro $GLIBC_228 old/usr; mount --bind -o ro $GLIBC_228/*/sysroot/lib64 old/lib64
            ln -s usr/bin old/bin; ln -s lib64 old/lib; cp /etc/{passwd,group,nsswitch.conf} old/etc
            for top in dev proc sys; do mount --rbind /$top old/$top; done
            chown ada: old/home/ada
            old() { env -i HOME=/home/ada PATH=/bin /usr/sbin/chroot --userspec=ada:ada old bash -ec "cd; $1"; }
            """;

    private static Lab builder;

    @AfterAll
    static void removePackages() {
        if (builder != null) {
            builder.close();
        }
    }

    @Test
    void theTarballNeedsOnlyGlibc228AndRunsReadOnlyAndThroughLinks() {
        String glibc = System.getenv("GLIBC_228");
        Lab.need(glibc != null, "glibc 2.28 with bash and coreutils, in the folder that GLIBC_228 names,");
        String said = onAServer("GLIBC_228=" + Text.shellQuoted(glibc) + "\n" + OLD_SYSTEM + """
                as ada tar -xz -C $PWD/old/home/ada <$packages/berth-*-linux-$(uname -m).tar.gz
                old '/lib64/libc.so.6 | head -n 1; type -P java cc || echo no tools; eval "$(~/berth-*/bin/berth env)"
                  berth run berth-*/examples/hello.sh; srun id -un; berth service status >status'
                cached $(awk 'NR == 1 { print $4 }' old/home/ada/status); old 'berth-*/bin/berth service stop'
                echo == read-only
                mkdir 'old/opt/a b'; mount --bind -o ro old/home/ada/berth-* 'old/opt/a b'
                old 'ln -s "/opt/a b" current; mkdir bin; ln -s ../current/bin/berth bin/berth; PATH=~/bin:$PATH
                  berth run current/examples/hello.sh; current/libexec/commands/sacct -nXP -j 3 -o State
                  berth service status >status; berth doctor | while read -r line; do [[ $line != *cache* ]] || echo $line; done'
                cached $(awk 'NR == 1 { print $4 }' old/home/ada/status)
                echo == with another time
                touch old/home/ada/berth-*/lib/berth.jar; old 'bin/berth doctor' | grep cache
                """);
        assertThat(said)
                .containsSubsequence(
                        "version 2.28.\nno tools\n",
                        HELLO.formatted(1),
                        "job 1 COMPLETED",
                        "\nada\ncached\n",
                        "== read-only\n",
                        HELLO.formatted(3),
                        "\nCOMPLETED\ncached\n== with another time\n",
                        "cp -a");
    }

    @Test
    void theDebServesUsersAndASharedServiceThroughAnUpgradeAndLeavesNothing() {
        String said = onAServer("""
                dpkg() { PATH=$PATH:/sbin command dpkg --log=/dev/null --no-triggers "$@" >dpkg.out; }
                : >/var/lib/dpkg/statoverride # It names groups that this server lacks.
                deb=$(echo $packages/berth_*_$(command dpkg --print-architecture).deb)
                dpkg -i $deb; hash -r; changes | grep ^/usr/bin/; as ada man -w berth-run
                as ada berth run /usr/share/doc/berth/examples/hello.sh
                cached $(as ada berth service status | awk 'NR == 1 { print $4 }'); as ada berth service stop
                echo == shared
                berth service install; as bob sbatch -Q --wrap "$hold"; running 1; before_upgrade=$(service_pid)
                dpkg -i $deb; gone $before_upgrade; cached $(service_pid); state 1
                dpkg -r berth || state 1
                touch ../homes/bob/go; ended 1; state 1
                echo == removed
                dpkg -r berth; cat dpkg.out; echo == left; changes | grep -Ev '^/var/lib/(berth|dpkg)/'
                """);
        assertThat(said)
                .doesNotContain("copy", "stays as it is")
                .startsWith("/usr/bin/berth\n/usr/share/man/man1/berth-run.1.gz\n")
                .containsSubsequence(
                        HELLO.formatted(1),
                        "\ncached\n",
                        "done: link /usr/bin/{sacct,",
                        "\ncached\nRUNNING\nberth: error: the queue has 1 running",
                        "RUNNING\nCOMPLETED\n== removed\n",
                        "done: remove /usr/bin/{sacct,");
        assertThat(said.substring(said.indexOf("== left")).lines().filter(file -> file.contains("berth")))
                .containsExactly("/etc/berth", "/etc/berth/local.toml", "/var/lib/berth");
    }

    @Test
    void theInstallScriptReplacesItsOwnReleaseUnderARunningJobAndNothingElse() {
        try (Lab lab = Lab.onThisMachine().open()) {
            assertThat(lab.out(CACHED + """
                    mkdir -p other/lib/berth; "$PROJECT/scripts/install" other 2>&1 || rmdir other/lib/berth
                    eval "$("$PROJECT/scripts/install" | tail -n 1)"; type -P berth; cached $(berth service start >&2; service_pid)
                    sbatch -Q --wrap "$hold"; running 1; "$PROJECT/scripts/install" >/dev/null
                    touch go; ended 1; state 1; ls -A ~/.local/lib
                    """))
                    .contains("is no release of berth")
                    .endsWith(lab.home() + "/.local/lib/berth/bin/berth\ncached\nCOMPLETED\nberth\n");
        }
    }

    @Test
    void aBuildThatWouldNotRunEverywhereIsRefused() {
        try (Lab lab = Lab.onThisMachine().open()) {
            lab.needProgram("readelf");
            Lab.Result result = lab.run("""
                    mkdir -p release/{bin,libexec,runtime}; cd release
                    echo 'int gettid(void); int main(void) { return gettid(); }' >main.c
                    cc -o bin/berth main.c; cc -static -o libexec/berth-shepherd main.c
                    cc -shared -o libextra.so -x c /dev/null
                    cc -shared -fPIC -o runtime/libjvm.so main.c -Wl,--no-as-needed -L. -lextra; ln -s /etc/passwd runtime/link
                    "$PROJECT/scripts/portable" .
                    """);
            assertThat(result.status()).isOne();
            assertThat(result.err())
                    .contains(
                            "bin/berth is not static",
                            "libexec/berth-shepherd has glibc in it",
                            "runtime/libjvm.so needs glibc 2.30",
                            "runtime/libjvm.so needs libextra.so",
                            "runtime/link leads out of the release");
        }
    }

    @Test
    void eachBundledLibraryIsListedWithItsLicence() throws IOException {
        try (Lab lab = Lab.onThisMachine().open()) {
            lab.needProgram("unzip");
            List<String> libraries = lab.out(
                            "cd " + Text.shellQuoted(Lab.RELEASE.lib().toString()) + """

                    { ls portal; ls browser || true; unzip -Z1 berth.jar 'META-INF/maven/*/pom.xml' | cut -d/ -f4; } | cut -d- -f1 | sort -u
                    """)
                    .lines()
                    .toList();
            assertThat(Files.readString(Lab.RELEASE.folder().resolve("THIRD-PARTY")))
                    .contains(libraries);
        }
    }

    private static String onAServer(String lines) {
        try (SharedLab server = new SharedLab().open()) {
            return ScratchServer.out(server, "packages=" + packages() + "\n" + CACHED + lines);
        }
    }

    private static synchronized String packages() {
        if (builder == null) {
            builder = Lab.onThisMachine().open();
        }
        Stream.of("musl-gcc", "readelf", "dpkg-deb", "npm", "man").forEach(builder::needProgram);
        // Debian's tools set that variable, which must not reach the jar's time.
        builder.out("umask 077; [[ $(ls) ]] || SOURCE_DATE_EPOCH=1 \"$PROJECT/scripts/package\" .");
        return builder.folder().toString();
    }
}
