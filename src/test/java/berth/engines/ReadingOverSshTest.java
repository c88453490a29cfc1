package berth.engines;

import berth.Lab;
import org.junit.jupiter.api.extension.RegisterExtension;

class ReadingOverSshTest extends ReadingContract {
    @RegisterExtension
    final Lab lab = Lab.overSsh();

    @Override
    Lab lab() {
        return lab;
    }
}
