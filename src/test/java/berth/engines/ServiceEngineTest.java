package berth.engines;

import berth.Lab;
import org.junit.jupiter.api.extension.RegisterExtension;

class ServiceEngineTest extends EngineContract {
    @RegisterExtension
    final Lab lab = Lab.onMixed().asUser();

    @Override
    Lab lab() {
        return lab;
    }
}
