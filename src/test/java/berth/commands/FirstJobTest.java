package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** examples/first-job, where a job has no real device. */
class FirstJobTest {
    private static final String COPY = "cp \"$PROJECT\"/examples/first-job/* .\n";

    @RegisterExtension
    final Lab lab = Lab.onBox();

    @ParameterizedTest
    @ValueSource(strings = {"openmp", "openacc"})
    void anOffloadThatFellBackToTheHostIsNoSuccess(String model) {
        lab.needProgram("gcc");
        Lab.Result result = lab.run(COPY + "berth run offload.sh " + model);
        assertThat(result.out() + result.err())
                .contains("NO DEVICE", "fell back to the host", "GPU is simulated")
                .doesNotContain("OK:", "Ask for");
        assertThat(result.status()).isEqualTo(2);
    }

    @Test
    void onlyAJobWithNoGpuIsToldToAskForOne() {
        lab.needProgram("python3");
        lab.write("torch.py", "__version__ = 'with no backend'\n");
        assertThat(lab.out(COPY + """
                for gpus in --gpus=1 ''; do srun $gpus python3 pytorch.py 2>&1 | grep -o 'GPU is simulated\\|Ask for' || :; done
                """)).isEqualTo("GPU is simulated\nAsk for\n");
    }

    @Test
    void aWrongProductIsCaught() {
        lab.needProgram("gcc");
        Lab.Result result = lab.run(COPY + """
                sed -i 's/product.i. = sum;/product[i] = sum + (i == 7);/' offload.c
                OFFLOAD_CC='gcc -fopenmp' bash offload.sh
                """);
        assertThat(result.err()).contains("FAILED: 1 of 65536 elements are wrong");
        assertThat(result.status()).isEqualTo(1);
    }

    @Test
    void eachSaysWhatItLacks() {
        lab.needProgram("python3");
        assertThat(lab.out(COPY + """
                try() { "$@" 2>said || echo "$? $(head -1 said | cut -d: -f1)"; }
                try env PATH=/nowhere /bin/bash cuda.sh
                try env OFFLOAD_CC=no-such-compiler bash offload.sh
                try python3 -S pytorch.py
                rm pytorch.py; try bash pytorch.sh
                """)).isEqualTo("3 NO COMPILER\n3 NO COMPILER\n3 NO PYTORCH\n1 FAILED\n");
    }
}
