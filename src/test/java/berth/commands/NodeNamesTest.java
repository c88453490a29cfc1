package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class NodeNamesTest {
    private static final String SHOW =
            "sh -c 'echo $(hostname) $(hostname -f) $(uname -n) $(getent hosts gpu03 || echo none)'";

    @RegisterExtension
    final Lab lab = Lab.onMixed();

    @BeforeEach
    void needUserNamespaces() {
        Lab.need(lab.run("unshare -Uru hostname trial").status() == 0, "user namespaces");
    }

    @Test
    void eachTaskHasItsNodesNameAndTheMachineKeepsItsOwn() {
        assertThat(lab.out("""
                before=$(hostname; cat /etc/hosts)
                srun -p accel -N2 %s | sort
                [[ $before == "$(hostname; cat /etc/hosts)" ]]; berth doctor | grep -c "the host name is the node's"
                """.formatted(SHOW)))
                .isEqualTo("c7-1 c7-1 c7-1 127.0.0.1 gpu03\nc7-2 c7-2 c7-2 127.0.0.1 gpu03\n1\n");
    }

    /** The user is made by a namespace too, and so has no privilege but the right to make more. */
    @Test
    void withoutPrivilegesTasksShareAUserNamespaceInWhichBerthStillWorks() {
        lab.write("job.sh", """
                #!/bin/bash
                id -u; srun readlink /proc/self/ns/user | uniq | wc -l
                touch up; until [ -e go ]; do sleep 0.05; done
                srun %s | sort
                berth run --quiet -- hostname
                """.formatted(SHOW));
        assertThat(lab.out("""
                unshare -U --map-user=65534 --map-group=65534 sbatch -Q -p accel -N2 -o log job.sh
                await 'test -e up'; crash; touch go; await 'grep c1-1 log'; cat log
                """))
                .isEqualTo("65534\n1\nc7-1 c7-1 c7-1 127.0.0.1 gpu03\nc7-2 c7-2 c7-2 127.0.0.1 gpu03\nc1-1\n");
    }

    /** The limits are set in a namespace of the test's own, and reach no further. */
    @Test
    void whereNamespacesAreForbiddenStandInsHelpAndTheDoctorSaysSo() {
        lab.write("forbidden.sh", """
                echo 0 >/proc/sys/user/max_user_namespaces; echo 0 >/proc/sys/user/max_uts_namespaces
                srun -p accel -N2 sh -c 'echo $(hostname) $(hostname -i) $HYDRA_IFACE' 2>&1 | sort
                berth doctor | grep -c 'forbids user namespaces'
                """);
        assertThat(lab.out("unshare -Ur sh forbidden.sh")).isEqualTo("c7-1 127.0.0.1 lo\nc7-2 127.0.0.1 lo\n1\n");
    }
}
