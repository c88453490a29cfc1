package berth.device;

import java.util.function.Function;
import java.util.function.Supplier;

/** Library calls about one device go through this, so that a hang or a crash in them is laid to that device alone. */
public interface Questions {
    /** Asks about every device, and tells nobody. */
    Questions UNWATCHED = new Questions() {
        @Override
        public <T> T about(String place, Supplier<T> calls, Function<String, T> instead) {
            return calls.get();
        }
    };

    /**
     * Makes the calls, unless the device is to be left alone. Then {@code instead} is given the reason.
     *
     * @param place whatever tells the device from the others in the next probe too, before it is asked anything
     */
    <T> T about(String place, Supplier<T> calls, Function<String, T> instead);
}
