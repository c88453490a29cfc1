package berth.web.interactive;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.web.Tab;
import java.net.URI;
import java.nio.file.Files;
import java.util.List;
import org.openqa.selenium.Keys;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.interactions.Actions;

/** What a user does with each kind of interactive job, in real Chromium. */
record Visitor(Tab tab) {
    static final String SCREEN = ".xterm-rows";

    /** Its window is green until it has read a line, and then red. */
    static final String DESKTOP_SET_UP = """
            echo 'read -r colour; printf "\\033]11;#%s\\007" "$colour"; read -r last' >paint.sh
            BERTH_DESKTOP="xterm -bg '#00ff00' -geometry 300x100+0+0 -e sh paint.sh"
            """;

    /** Saves and reads a file that is larger than a channel's window, and makes Jupyter log a request's headers. */
    private static final String ROUND_TRIP = """
            const content = 'é'.repeat(1500000), name = encodeURIComponent('50% é?.txt');
            const headers = {'X-XSRFToken': document.cookie.match(/_xsrf=([^;]*)/)[1]};
            const body = JSON.stringify({type: 'file', format: 'text', content});
            (async () => [
              (await fetch('/api/contents/' + name, {method: 'PUT', headers, body})).status,
              await (await fetch('/files/' + name)).text() === content,
              (await fetch('/api/contents/none', {headers})).status,
            ].join(' '))().catch(String).then(arguments[0])""";

    private static final String JUPYTERLAB = System.getenv("JUPYTERLAB");

    static void needPrograms(Lab lab) {
        Lab.need(Files.isDirectory(Lab.RELEASE.lib().resolve("browser")), "a build with npm");
        Lab.need(JUPYTERLAB != null, "$JUPYTERLAB");
        List.of("tmux", "Xtigervnc", "xterm").forEach(lab::needProgram);
    }

    static String notebookSetUp() {
        return "PATH=" + JUPYTERLAB + "/bin:$PATH\n";
    }

    /** From the form, with these lines at the end of its script. Returns the job's id. */
    String start(SessionKind kind, String lines) {
        tab.go("/interactive");
        tab.click("#" + kind + " .button");
        tab.awaitText("#script", "--time=");
        tab.run("document.getElementById('script').value += arguments[0]", lines);
        tab.click("#queue");
        tab.awaitText("#head", kind.title);
        return tab.driver().getCurrentUrl().replaceAll(".*/", "");
    }

    void open(String job) {
        tab.go("/interactive");
        tab.press("#session-" + job, "Open");
    }

    /** Types a line in the terminal, and waits for words that only its output has. */
    void run(String line, String output) {
        tab.awaitText("#connection", "Connected");
        tab.type(".xterm-helper-textarea", line, Keys.ENTER);
        tab.awaitText(SCREEN, output);
    }

    /** At the shell's first prompt. */
    void paste(String text) {
        tab.awaitText(SCREEN, "$");
        tab.run("""
                const clipboardData = new DataTransfer();
                clipboardData.setData('text/plain', arguments[0]);
                document.querySelector('.xterm-helper-textarea').dispatchEvent(new ClipboardEvent('paste', {clipboardData}))""", text);
    }

    /** Returns the notebook's origin. Its kernel is left running. */
    URI runCell(String code, String output) {
        ChromeDriver driver = tab.driver();
        String portal = driver.getWindowHandle();
        tab.press("#state", "Open JupyterLab");
        tab.await("another tab", () -> driver.getWindowHandles().size() > 1);
        driver.getWindowHandles().stream()
                .filter(other -> !other.equals(portal))
                .forEach(driver.switchTo()::window);
        try {
            tab.click(".jp-LauncherCard[data-category=Notebook]");
            tab.awaitText("#jp-main-statusbar", "Idle");
            tab.click(".jp-Notebook .cm-content");
            tab.type(".jp-Notebook .cm-content", code, Keys.chord(Keys.SHIFT, Keys.ENTER));
            tab.awaitText(".jp-OutputArea-output", output);
            assertThat(driver.executeAsyncScript(ROUND_TRIP)).isEqualTo("201 true 404");
            return URI.create(driver.getCurrentUrl()).resolve("/");
        } finally {
            driver.close();
            driver.switchTo().window(portal);
        }
    }

    /** For a job with {@link #DESKTOP_SET_UP}. */
    void seeAndTypeOnTheDesktop() {
        tab.awaitText("#connection", "Connected");
        awaitPixel("0,255,0");
        tab.click("#screen canvas");
        new Actions(tab.driver()).sendKeys("ff0000", Keys.ENTER).perform();
        awaitPixel("255,0,0");
        tab.await(
                "the desktop to take the window's size",
                () -> tab.run(
                                "return document.querySelector('#screen canvas').width - document.getElementById('screen').clientWidth")
                        .equals(0L));
    }

    void end(String job) {
        tab.go("/interactive/" + job);
        tab.press("#head", "End");
        assertThat(tab.awaitText("#confirm[open]", "End job")).contains(job);
        tab.press("#confirm", "End the job");
        tab.awaitText("#state", "It has ended");
    }

    private void awaitPixel(String colour) {
        tab.await("a pixel of " + colour, () -> colour.equals(tab.run("""
                        const pixel = document.querySelector('#screen canvas').getContext('2d').getImageData(200, 200, 1, 1);
                        return pixel.data.slice(0, 3).map(part => part < 9 ? 0 : part > 246 ? 255 : part).join()""")));
    }
}
