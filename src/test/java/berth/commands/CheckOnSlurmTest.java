package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.modules.Lmod;
import org.junit.jupiter.api.Test;

class CheckOnSlurmTest {
    private static final String FILTER = """
        function slurm_job_submit(job)
          if job.name == "rude" then slurm.log_user("choose a kinder name") return slurm.ERROR end
          if job.partition == "auto" then job.partition = "main" end
          return slurm.SUCCESS
        end
        function slurm_job_modify() return slurm.SUCCESS end
        """;

    /** Declares what it needs of spank.h, which is in a package that the tests do without. */
    private static final String PLUG_IN = """
        const char plugin_name[] = "image", plugin_type[] = "spank";
        const unsigned plugin_version = VERSION;
        struct option { char *name, *argument, *usage; int has_argument, value; void *callback; };
        int spank_option_register(void *, struct option *);
        static struct option image = {"image", "NAME", "the container to run in", 1, 0, 0};
        int slurm_spank_init(void *spank) { spank_option_register(spank, &image); return 0; }
        """;

    @Test
    void aSitesFilterAndPlugInHaveTheLastWord() {
        try (Lab lab = Lab.onSlurm().asUser().onItsOwnSlurm().open()) {
            lab.needProgram("cc");
            lab.write("job_submit.lua", FILTER);
            lab.write("image.c", PLUG_IN);
            lab.asRoot("""
                etc=${SLURM_CONF%/*}
                IFS=' .' read -r _ year month _ < <(sinfo --version)
                cc -shared -fPIC -nostdlib -DVERSION=$((year << 16 | 10#$month << 8)) -o "$etc/image.so" image.c
                echo "required $etc/image.so" >"$etc/plugstack.conf"
                install -m 644 job_submit.lua "$etc"
                echo JobSubmitPlugins=lua >>"$SLURM_CONF"
                scontrol reconfigure
                await 'sbatch --test-only -p auto --wrap true'
                """);
            lab.write(
                    "job.sh", "#!/bin/sh\n#SBATCH -p auto --image ubuntu -o 'my log'\necho in $SLURM_JOB_PARTITION\n");
            assertThat(lab.out("berth check job.sh")).contains("no findings", "partition   main");
            assertThat(lab.run("berth run -Q job.sh")).isEqualTo(new Lab.Result(0, "in main\n", ""));

            assertThat(lab.out("await 'sacct -nXP -o SubmitLine | grep .'; sacct -nXP -o SubmitLine; cat 'my log'"))
                    .contains("--output=my log", "in main");

            Lab.Result rejected = lab.run("berth check job.sh -J rude");
            assertThat(rejected.status()).isOne();
            assertThat(rejected.out())
                    .contains("error[refused]: the target refuses this job: choose a kinder name")
                    .containsOnlyOnce("error[");

            assertThat(lab.run("berth check --adapt job.sh --sarus=x -L matlab --gres=gpu:h100:1")
                            .err()
                            .lines())
                    .anyMatch(line -> line.contains("dropped --sarus"))
                    .anyMatch(line -> line.contains("dropped --licenses"))
                    .anyMatch(line -> line.contains("to --gres=gpu:1"))
                    .noneMatch(line -> line.contains("--image"));
        }
    }

    @Test
    void overSshAScriptIsCheckedOnTheClusterAndThenOnItsSnapshot() {
        try (Lab lab = Lab.overSsh().sharing().open()) {
            Lab.need(Lmod.find(System.getenv()).isPresent(), "Lmod");
            lab.out("""
                mkdir -p apps/{core/{gcc,intel,tool},gcc/fftw} "$FAR/own/secret"
                for file in apps/core/gcc/{12,13}.lua; do echo "family('compiler')" >$file; done
                echo "prepend_path('MODULEPATH', '$PWD/apps/gcc')" >>apps/core/gcc/12.lua
                ln -s 12.lua apps/core/gcc/default
                echo "family('compiler')" >apps/core/intel/1.lua
                printf '#%%Module\\nmodule-whatis {built by ann@example.org}\\nconflict intel\\n' >apps/core/tool/1
                touch apps/core/tool/.0.lua "$FAR/own/secret/1.lua"
                echo "depends_on('tool/.0')" >apps/gcc/fftw/3.lua
                at_login "export MODULEPATH=$FAR/own:$PWD/apps/core"
                """);
            lab.write("wrong.sh", "#!/bin/bash\n#SBATCH -p accel --gres=gpu:6\nmodule load intel\nmodule load tool\n");
            Lab.Result real = lab.run("berth check wrong.sh");
            assertThat(real.status()).isOne();
            assertThat(real.out())
                    .contains(
                            "error[too-many-gpus]",
                            "c7-[1-2], have 4 each",
                            "Slurm says: Requested node",
                            "[module-conflict]");

            assertThat(lab.out("berth site snapshot | tee site.toml"))
                    .contains("nn9999k", "gaudi2")
                    .doesNotContain("nobody", "secret", "ann@", "/tmp");
            lab.write(
                    "right.sh",
                    "#!/bin/bash\n#SBATCH -p accel -G 1 -c 2\nmodule load gcc fftw\nsrun printenv LOADEDMODULES\n");
            String offline = "rm -rf apps; export BERTH_ON=site.toml; ";
            assertThat(lab.run(offline + "berth check wrong.sh").out())
                    .contains("error[too-many-gpus]", "error[module-conflict]");
            Lab.Result rehearsed = lab.run(offline + "berth run right.sh");
            assertThat(rehearsed.out()).as(rehearsed.err()).isEqualTo("gcc/12:tool/.0:fftw/3\n");
            assertThat(rehearsed.err()).contains("warning[cpus-not-inherited]");
        }
    }
}
