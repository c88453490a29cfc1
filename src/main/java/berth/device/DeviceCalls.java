package berth.device;

import java.util.function.Function;
import java.util.function.Supplier;

/** Library calls about one device go through this, so that a hang or a crash in them is blamed on that device alone. */
public interface DeviceCalls {
    /** Asks about every device, and tells nobody. */
    DeviceCalls UNWATCHED = new DeviceCalls() {
        @Override
        public <T> T about(String key, Supplier<T> calls, Function<String, T> instead) {
            return calls.get();
        }
    };

    /**
     * Makes the calls, unless the device is to be left alone. Then {@code instead} is given the reason.
     *
     * @param key whatever tells the device from the others in the next probe too, before it is asked anything
     */
    <T> T about(String key, Supplier<T> calls, Function<String, T> instead);
}
