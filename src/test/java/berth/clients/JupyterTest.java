package berth.clients;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class JupyterTest {
    @RegisterExtension
    final Lab lab = Lab.onBox();

    @Test
    void theManualsKernelRunsAsAJob() {
        Lab.need(lab.run("python3 -c 'import ipykernel'").status() == 0, "python3-ipykernel");
        assertThat(lab.out("""
                kernel=~/.local/share/jupyter/kernels/gpu
                mkdir -p $kernel
                sed -n '/^{$/,/^}$/p' "$PROJECT/docs/interactive.md" >$kernel/kernel.json
                python3 "$PROJECT/src/test/resources/clients/jupyter_kernel.py"
                ended 1
                state 1
                """)).isEqualTo("notebook 0\nKeyboardInterrupt\nalive\nCOMPLETED\n");
    }
}
