package berth.os;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Collection;

/**
 * The eBPF code that cgroup v2 asks whether a device may be used. It is given three 32-bit words: the device's kind in
 * the low half of the first and the access in its high half, then the major and the minor number. It answers 1 or 0.
 */
final class DeviceProgram {
    static final int INSTRUCTION_BYTES = 8;

    private static final int LOAD_WORD = 0x61;
    private static final int SET = 0xb7;
    private static final int AND = 0x57;
    private static final int SHIFT_LEFT = 0x67;
    private static final int JUMP_IF_EQUAL = 0x15;
    private static final int JUMP_IF_UNEQUAL = 0x55;
    private static final int JUMP_IF_ANY_BIT = 0x45;
    private static final int CALL = 0x85;
    private static final int EXIT = 0x95;
    private static final int GET_CURRENT_UID_GID = 15;

    /** Registers. Calls return in the first, and overwrite the second. */
    private static final int RESULT = 0;

    private static final int CONTEXT = 1;
    private static final int ACCESS = 6;
    private static final int MAJOR = 7;
    private static final int MINOR = 8;

    private static final int CHARACTER_DEVICE = 2;
    private static final int READ_OR_WRITE = (2 | 4) << 16;
    private static final int ANSWER_LENGTH = 2;
    private static final int FIXED_LENGTH = 24;

    private final ByteBuffer code;

    private DeviceProgram(int devices) {
        code = ByteBuffer.allocate((FIXED_LENGTH + devices * (2 + ANSWER_LENGTH)) * INSTRUCTION_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Forbids reading and writing these devices, and nothing else. */
    static ByteBuffer denying(Collection<DeviceNumber> devices, boolean exceptToRoot) {
        var program = new DeviceProgram(devices.size());
        program.add(LOAD_WORD, ACCESS, CONTEXT, 0, 0);
        program.add(LOAD_WORD, MAJOR, CONTEXT, 4, 0);
        program.add(LOAD_WORD, MINOR, CONTEXT, 8, 0);
        program.allowUnless(JUMP_IF_ANY_BIT, ACCESS, READ_OR_WRITE);
        program.add(AND, ACCESS, 0, 0, 0xffff);
        program.allowUnless(JUMP_IF_EQUAL, ACCESS, CHARACTER_DEVICE);
        if (exceptToRoot) {
            program.add(CALL, 0, 0, 0, GET_CURRENT_UID_GID);
            program.add(SHIFT_LEFT, RESULT, 0, 0, Integer.SIZE);
            program.allowUnless(JUMP_IF_UNEQUAL, RESULT, 0);
        }
        for (DeviceNumber device : devices) {
            program.add(JUMP_IF_UNEQUAL, MAJOR, 0, 1 + ANSWER_LENGTH, device.major());
            program.add(JUMP_IF_UNEQUAL, MINOR, 0, ANSWER_LENGTH, device.minor());
            program.answer(0);
        }
        program.answer(1);
        return program.code.flip();
    }

    private void allowUnless(int jump, int register, int value) {
        add(jump, register, 0, ANSWER_LENGTH, value);
        answer(1);
    }

    private void answer(int verdict) {
        add(SET, RESULT, 0, 0, verdict);
        add(EXIT, 0, 0, 0, 0);
    }

    private void add(int operation, int target, int source, int offset, int value) {
        code.put((byte) operation).put((byte) (source << 4 | target));
        code.putShort((short) offset).putInt(value);
    }
}
