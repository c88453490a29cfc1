package berth.cli.device;

import berth.view.text.Screen;
import java.util.List;

/** One way of showing devices. */
interface View {
    /** Asked for only if there is a device. */
    String text(Screen screen);

    /** A record whose fields are a lasting interface. */
    Object json();

    /** For standard error. */
    default List<String> remarks() {
        return List.of();
    }
}
