package berth.engines;

import berth.Lab;
import org.junit.jupiter.api.extension.RegisterExtension;

class ReadingServiceTest extends ReadingContract {
    @RegisterExtension
    final Lab lab = Lab.onMixed().asUser();

    @Override
    Lab lab() {
        return lab;
    }
}
