package berth.cli.top;

import static berth.cli.top.Scenes.*;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import berth.model.JobId;
import berth.model.Text;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ControlsTest {
    private static final Area SMALL = area(40, 10);

    private final Scene three = EMPTY.after(running(job(1, "one"), job(2, "two"), job(3, "three")));

    @Test
    void theSelectionFollowsItsJobAndKeepsItsPlaceWhenThatGoes() {
        Scene second = press(three, "j");
        assertThat(second.after(running(job(2, "two"), job(3, "three"))).selected())
                .isEqualTo(new JobId(2));
        assertThat(second.after(running(job(1, "one"), job(3, "three"))).selected())
                .isEqualTo(new JobId(3));
        assertThat(second.after(running()).selected()).isNull();
    }

    @Test
    void theQuestionKeepsNamingItsJobWhenTheListMoves() {
        Scene asked = press(three, "jc").after(running(job(3, "three")));
        assertThat(lines(asked, SMALL).getLast()).isEqualTo("Cancel job 2 two (user)? y/n");
        assertThat(press(asked, "\r").toCancel()).isNull();
    }

    @Test
    void aLongNameLeavesTheQuestionItsNumberAndItsKeys() {
        Scene asked = press(EMPTY.after(running(job(7, "x".repeat(99)))), "c");
        assertThat(lines(asked, SMALL).getLast()).startsWith("Cancel job 7 xx").endsWith("x…? y/n");
    }

    @Test
    void aLogStaysPutWhileItIsScrolledAndFollowsAgainFromItsEnd() {
        Scene scrolled = press(withLines(press(three, "\r"), 20), "\033[A\033[A");
        assertThat(lines(withLines(scrolled, 30), SMALL)).containsSequence("13", "14", "15", "16", "17", "18");
        assertThat(lines(withLines(press(scrolled, "jj"), 30), SMALL)).contains("30");
        assertThat(lines(press(scrolled, "g"), SMALL).get(3)).isEqualTo("1");
    }

    @Test
    void aLogScrollsSidewaysAsFarAsItsLinesGo() {
        Scene open = press(three, "\r");
        Scene wide = open.withPage(((Page.Log) open.page()).withLines(log("a" + "訓".repeat(24) + "end")));
        assertThat(lines(press(wide, "\033[C\033[C\033[C"), SMALL)).contains(" " + "訓".repeat(14) + "end");
    }

    @Test
    void anUnknownSequenceIsOneKeyAndNotItsLetters() {
        assertThat(Key.in(Text.encode("\033[?62;4c\033OBq\033")))
                .containsExactly(Key.OTHER, Key.DOWN, Key.QUIT, Key.BACK);
    }

    private static Scene withLines(Scene scene, int count) {
        String text = IntStream.rangeClosed(1, count).mapToObj(i -> i + "\n").collect(joining());
        return scene.withPage(((Page.Log) scene.page()).withLines(log(text)));
    }

    private static Scene press(Scene scene, String typed) {
        Scene after = scene;
        for (Key key : Key.in(Text.encode(typed))) {
            after = Controls.press(after, key, SMALL);
        }
        return after;
    }
}
