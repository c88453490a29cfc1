package berth.device;

import static java.util.Objects.requireNonNullElse;

import berth.model.Device;
import berth.os.Frame;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** The devices that can be scheduled, and why any others cannot. */
public record Inventory(List<Device> devices, List<String> notes) {
    public Inventory {
        devices = List.copyOf(devices);
        notes = List.copyOf(notes);
    }

    public static Inventory none(String why) {
        return new Inventory(List.of(), List.of(why));
    }

    byte[] encode() {
        var frames = new ArrayList<Frame>();
        devices.forEach(device -> frames.add(Frame.of(
                "device", device.id(), device.index(), requireNonNullElse(device.type(), ""), device.maker())));
        frames.add(Frame.ofAll("notes", notes));
        return Frame.encode(frames);
    }

    static Inventory read(InputStream in) throws IOException {
        var devices = new ArrayList<Device>();
        Frame frame = Frame.read(in);
        for (; frame.kind().equals("device"); frame = Frame.read(in)) {
            devices.add(new Device(
                    frame.text(0),
                    (int) frame.number(1),
                    frame.text(2).isEmpty() ? null : frame.text(2),
                    Device.Maker.valueOf(frame.text(3))));
        }
        return new Inventory(devices, frame.expect("notes", 0).texts());
    }
}
