package berth.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Linux's names, arguments and scripts are bytes, not text. berth holds them in strings without loss: valid UTF-8 is
 * decoded, and any other byte becomes a lone surrogate that encodes back to it. Every edge of the program converts
 * here, never through the locale.
 */
public final class Text {
    private static final int ESCAPE_BASE = 0xDC00;
    private static final Pattern NEEDS_NO_QUOTES = Pattern.compile("[\\w@%+:,./-]+");

    private Text() {}

    public static String decode(byte[] bytes) {
        String plain = new String(bytes, UTF_8);
        if (plain.indexOf('\uFFFD') < 0) {
            return plain;
        }
        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer in = ByteBuffer.wrap(bytes);
        CharBuffer out = CharBuffer.allocate(bytes.length);
        while (decoder.decode(in, out, true).isError()) {
            out.put((char) (ESCAPE_BASE + Byte.toUnsignedInt(in.get())));
        }
        return out.flip().toString();
    }

    public static byte[] encode(String text) {
        // Java encodes a lone surrogate as "?", so if the text comes back it had none.
        byte[] plain = text.getBytes(UTF_8);
        if (new String(plain, UTF_8).equals(text)) {
            return plain;
        }
        var bytes = new ByteArrayOutputStream(text.length());
        int copied = 0;
        for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
            if (isEscapedByte(text.codePointAt(i))) {
                bytes.writeBytes(text.substring(copied, i).getBytes(UTF_8));
                bytes.write(text.charAt(i) - ESCAPE_BASE);
                copied = i + 1;
            }
        }
        bytes.writeBytes(text.substring(copied).getBytes(UTF_8));
        return bytes.toByteArray();
    }

    /** FNV-1a of its bytes, as the relay computes it too. */
    public static long hash(String text) {
        long hash = 0xcbf29ce484222325L;
        for (byte each : encode(text)) {
            hash = (hash ^ Byte.toUnsignedInt(each)) * 0x100000001b3L;
        }
        return hash;
    }

    /** One line that a terminal will show and not obey: control characters and stray bytes become {@code \xNN}. */
    public static String printable(String text) {
        if (isPrintableAscii(text)) {
            return text;
        }
        var shown = new StringBuilder();
        text.codePoints().forEach(point -> {
            if (Character.isISOControl(point) || isEscapedByte(point)) {
                shown.append("\\x").append(HexFormat.of().toHexDigits((byte) point));
            } else {
                shown.appendCodePoint(point);
            }
        });
        return shown.toString();
    }

    /** One word for a POSIX shell, whatever it holds. */
    public static String shellQuoted(String word) {
        return NEEDS_NO_QUOTES.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    /** A name in a message, in a form that can be pasted into a shell. */
    public static String shownWord(String word) {
        return printable(shellQuoted(word));
    }

    /** "1 GPU", "2 GPUs". */
    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    /** A constant as messages, tables and JSON write it. */
    public static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    /** Unlike {@link String#split(String)}, keeps empty parts at the end. */
    public static List<String> split(String text, char separator) {
        return List.of(text.split("\\" + separator, -1));
    }

    /** As {@link #split}, without the empty parts. */
    public static List<String> words(String text, char separator) {
        return split(text, separator).stream().filter(word -> !word.isEmpty()).toList();
    }

    private static boolean isPrintableAscii(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < ' ' || text.charAt(i) > '~') {
                return false;
            }
        }
        return true;
    }

    private static boolean isEscapedByte(int point) {
        return point >= ESCAPE_BASE + 0x80 && point <= ESCAPE_BASE + 0xFF;
    }
}
