package berth.model;

import static org.assertj.core.api.Assertions.assertThat;

import berth.json.Json;
import berth.os.Disk;
import berth.os.Frame;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class TextTest {
    @Property(seed = "1")
    void anyBytesSurviveBeingText(@ForAll byte[] bytes) {
        assertThat(Text.encode(Text.decode(bytes))).isEqualTo(bytes);
    }

    @Property(seed = "1")
    void anyBytesSurviveJsonAndFramesAndPaths(@ForAll byte[] bytes) throws IOException {
        String text = Text.decode(bytes);
        var program = new Program(text, List.of(text), Map.of(text, text), text, 0, List.of());
        assertThat(Json.read(Json.write(program), Program.class)).isEqualTo(program);
        assertThat(Frame.read(new ByteArrayInputStream(Frame.encode(List.of(Frame.of("k", text)))))
                        .text(0))
                .isEqualTo(text);
        String path = "/a" + text.replaceAll("[/\0]", "");
        assertThat(Text.encode(Disk.name(Disk.path(path)))).isEqualTo(Text.encode(path));
    }

    @Test
    void aPairOfSurrogatesIsNotTakenForAStrayByte() {
        String text = "\uD83D\uDCA9" + Text.decode(new byte[] {(byte) 0xA9});
        assertThat(HexFormat.of().formatHex(Text.encode(text))).isEqualTo("f09f92a9a9");
    }

    @Test
    void aTerminalGetsNoControlCharacters() {
        assertThat(Text.printable("é\u001b[2J\n\uDCFF")).isEqualTo("é\\x1b[2J\\x0a\\xff");
    }
}
