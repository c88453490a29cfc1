package berth.view.check;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ExcerptTest {
    @Test
    void marksLineUpAfterTabsAndWideCharacters() {
        assertThat(Excerpt.of("a\t\u65E5e\u0301 xy z", 6, 8, 80))
                .isEqualTo(new Excerpt("a    \u65E5e\u0301 xy z", 9, 2));
    }

    @Test
    void whatCannotBeSeenIsSpeltOutAndMarkedWhole() {
        assertThat(Excerpt.of("\033a\u200Bb\uDCFF", 2, 3, 80)).isEqualTo(new Excerpt("\\x1ba<U+200B>b\\xff", 5, 8));
    }

    @Test
    void aLongLineIsCutAroundTheMarks() {
        Excerpt excerpt = Excerpt.of("a".repeat(5000) + "HERE" + "b".repeat(5000), 5000, 5004, 50);
        assertThat(excerpt.text()).hasSize(50).startsWith("...a").endsWith("b...");
        assertThat(excerpt.text().substring(excerpt.indent(), excerpt.indent() + excerpt.marks()))
                .isEqualTo("HERE");
    }
}
