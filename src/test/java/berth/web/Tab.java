package berth.web;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.model.Text;
import java.io.File;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.logging.Level;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.NoSuchElementException;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/**
 * A turn at the one Chromium that all tests share. Whatever looks at a page waits for it, since pages change by
 * themselves. Closing fails the test if a script failed or the content policy was broken meanwhile.
 */
public final class Tab implements AutoCloseable {
    /** Only so that a broken test ends. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(150);
    private static final Semaphore TURN = new Semaphore(1, true);
    private static ChromeDriver shared;

    private final ChromeDriver driver;
    private final URI address;

    /** Opens the address that the portal printed. */
    public Tab(RunningPortal portal) {
        this.driver = browser();
        this.address = portal.address();
        TURN.acquireUninterruptibly();
        try {
            resize(1280, 900);
            driver.get(address.toString());
        } catch (RuntimeException failure) {
            TURN.release();
            throw failure;
        }
    }

    public ChromeDriver driver() {
        return driver;
    }

    public void go(String path) {
        driver.get(address.resolve(path).toString());
    }

    public void resize(int width, int height) {
        driver.manage().window().setSize(new Dimension(width, height));
    }

    public void click(String selector) {
        act(selector, WebElement::click);
    }

    /** The first button or link with these words, within what the selector picks. */
    public void press(String selector, String words) {
        await(
                words + " in " + selector,
                () -> driver.findElement(By.cssSelector(selector)).findElements(By.cssSelector("a, button")).stream()
                        .filter(element -> element.getText().equals(words))
                        .findFirst()
                        .map(element -> {
                            element.click();
                            return true;
                        })
                        .orElse(false));
    }

    public void type(String selector, CharSequence... keys) {
        act(selector, element -> element.sendKeys(keys));
    }

    /** Waits until the element shows these words, or a field holds them, and returns all of its text. */
    public String awaitText(String selector, String words) {
        await(words + " in " + selector, () -> text(selector).contains(words));
        return text(selector);
    }

    /** Empty if there is no such element. */
    public String text(String selector) {
        return (String) run(
                "const it = document.querySelector(arguments[0]); return it?.value ?? it?.innerText ?? ''", selector);
    }

    public int count(String selector) {
        return driver.findElements(By.cssSelector(selector)).size();
    }

    public Object run(String script, Object... arguments) {
        return driver.executeScript(script, arguments);
    }

    public byte[] screenshot() {
        return driver.getScreenshotAs(OutputType.BYTES);
    }

    public void await(String what, BooleanSupplier condition) {
        for (Instant end = Instant.now().plus(PATIENCE);
                !holds(condition);
                LockSupport.parkNanos(BETWEEN_LOOKS.toNanos())) {
            if (Instant.now().isAfter(end)) {
                throw new AssertionError("waited in vain for " + what + "; the page has:\n" + text("body"));
            }
        }
    }

    @Override
    public void close() {
        try {
            driver.get("about:blank");
            assertThat(driver.manage().logs().get(LogType.BROWSER).getAll())
                    .filteredOn(entry -> entry.getLevel().equals(Level.SEVERE))
                    .map(LogEntry::getMessage)
                    .allMatch(message -> message.contains("Failed to load resource"));
        } finally {
            TURN.release();
        }
    }

    private void act(String selector, Consumer<WebElement> action) {
        await(selector, () -> {
            action.accept(driver.findElement(By.cssSelector(selector)));
            return true;
        });
    }

    private static boolean holds(BooleanSupplier condition) {
        try {
            return condition.getAsBoolean();
        } catch (NoSuchElementException | StaleElementReferenceException notYet) {
            return false;
        }
    }

    private static synchronized ChromeDriver browser() {
        if (shared == null) {
            var options = new ChromeOptions()
                    .setBinary(program("chromium"))
                    .addArguments(Text.words(
                            "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
                                    + "--disable-component-update --disable-sync --disable-dev-shm-usage --no-proxy-server",
                            ' '));
            if (System.getProperty("user.name").equals("root")) {
                options.addArguments("--no-sandbox");
            }
            shared = new ChromeDriver(
                    new ChromeDriverService.Builder()
                            .usingDriverExecutable(program("chromedriver"))
                            .build(),
                    options);
            Runtime.getRuntime().addShutdownHook(new Thread(shared::quit));
        }
        return shared;
    }

    private static File program(String name) {
        Optional<File> found = Text.words(System.getenv("PATH"), ':').stream()
                .map(folder -> new File(folder, name))
                .filter(File::canExecute)
                .findFirst();
        Lab.need(found.isPresent(), name);
        return found.orElseThrow();
    }
}
