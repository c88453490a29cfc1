package berth.embedded.mail;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MailerTest {
    @RegisterExtension
    final Lab lab = Lab.onBox();

    @Test
    void anArrayBeginsOnceWhicheverTaskRunsFirst() {
        assertThat(lab.out("""
                printf '#!/bin/sh\\necho "$2" >>%s/mail\\n' "$PWD" >mailer; chmod +x mailer
                sed -i "1a mail_program = \\"$PWD/mailer\\"" $BERTH_ON
                sbatch -Q --hold --array=1-5%2 --mail-type=BEGIN,END --mail-user=me --wrap "$hold"
                scancel 1_1; scontrol release 1
                await 'grep Began mail'; crash; touch go
                ended 1; await 'grep Ended mail'; cut -d' ' -f7 mail
                """)).isEqualTo("Began\nEnded,\n");
    }
}
