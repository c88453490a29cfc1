package berth.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.Lab;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The portal runs in this JVM, so that its table of routes can be walked. */
class GuardTest {
    private static final String UPGRADE =
            "Connection: Upgrade\nUpgrade: websocket\nSec-WebSocket-Version: 13\nSec-WebSocket-Key: MDEyMzQ1Njc4OWFiY2RlZg==\n";

    private static Lab lab;
    private static Portal portal;
    private static String host;
    private static String token;
    private static String cookie;

    @BeforeAll
    static void start() {
        lab = Lab.onBox().open();
        portal = Portals.inThisJvm(lab);
        host = portal.server().access().host() + ":" + portal.server().port();
        token = portal.server().access().token();
        cookie = "Cookie: berth-token=" + token + "\n";
    }

    @AfterAll
    static void stop() {
        portal.close();
        lab.close();
    }

    @Test
    void everyRouteRefusesACallerWithoutTheToken() throws IOException {
        List<Server.Route> routes = portal.server().routes();
        assertThat(routes).contains(new Server.Route("GET", "/"), new Server.Route("GET", "/assets/{name}"));
        String wrong = (token.startsWith("0") ? "1" : "0") + token.substring(1);
        for (Server.Route route : Stream.concat(routes.stream(), Stream.of(new Server.Route("GET", "/nowhere")))
                .toList()) {
            boolean socket = route.method().equals("WS");
            String line = (socket ? "GET" : route.method()) + " " + route.path().replaceAll("\\{\\w+}|<\\w+>|\\*", "1");
            String own = "Host: " + host + "\nOrigin: http://" + host + "\n" + (socket ? UPGRADE : "");
            for (String offer : List.of(
                    "",
                    "Cookie: berth-token=\n",
                    "Cookie: berth-token=" + wrong + "\n",
                    "Authorization: Bearer " + wrong + "\n")) {
                assertThat(ask(line, own + offer))
                        .as(line)
                        .startsWith("HTTP/1.1 401")
                        .doesNotContain(token, "Set-Cookie");
            }
            assertThat(ask(line + "?token=" + wrong, own)).as(line).startsWith("HTTP/1.1 401");
            assertThat(ask(line, own.replace("Origin: http://" + host, "Origin: http://localhost:1") + cookie))
                    .as(line)
                    .startsWith("HTTP/1.1 403");
        }
    }

    @Test
    void theTokenBecomesACookieAndLeavesTheAddress() throws IOException {
        assertThat(ask("GET /jobs?show=ended&token=" + token, "Host: " + host + "\n"))
                .startsWith("HTTP/1.1 303")
                .contains("Location: /jobs?show=ended\n", "berth-token=" + token, "HttpOnly", "SameSite=Lax")
                .doesNotContain("Domain");
        assertThat(ask("GET //elsewhere.invalid/?token=" + token, "Host: " + host + "\n"))
                .doesNotContain("Location: //");
        assertThat(ask("GET /", "Host: " + host + "\n" + cookie))
                .startsWith("HTTP/1.1 200")
                .contains("Content-Security-Policy: default-src 'none'", "Referrer-Policy: same-origin")
                .doesNotContain("unsafe");
    }

    @Test
    void aNameThatOtherServersShareGetsNoCookieAndLearnsNoSecret() throws IOException {
        String shared = "Host: localhost:" + portal.server().port() + "\n";
        for (String answer : List.of(ask("GET /?token=" + token, shared), ask("GET /", shared + cookie))) {
            assertThat(answer).startsWith("HTTP/1.1 401").doesNotContain("Set-Cookie", ".localhost");
        }
        String bearer = "Authorization: Bearer " + token + "\n";
        assertThat(ask("GET /", shared + bearer)).startsWith("HTTP/1.1 200");
        assertThat(ask("GET /", "Host: rebound.invalid\n" + bearer + cookie)).startsWith("HTTP/1.1 403");
    }

    @Test
    void onlyThePortalsOwnPagesMayActWithTheCookie() throws IOException {
        String browser = "Host: " + host + "\n" + cookie;
        for (String origin :
                List.of("", "Origin: null\n", "Origin: http://" + host + "0\n", "Origin: https://" + host + "\n")) {
            assertThat(ask("POST /jobs/1/cancel", browser + origin)).startsWith("HTTP/1.1 403");
            assertThat(ask("GET /", browser + UPGRADE + origin)).startsWith("HTTP/1.1 403");
        }
        assertThat(ask("GET /", browser + "Sec-Fetch-Site: same-site\nSec-Fetch-Dest: script\n"))
                .startsWith("HTTP/1.1 403");
        assertThat(ask("GET /", browser + "Sec-Fetch-Site: cross-site\nSec-Fetch-Dest: document\n"))
                .startsWith("HTTP/1.1 200");
    }

    @Test
    void theBracketsOfSomeTasksNeedNoEncoding() throws IOException {
        assertThat(ask("GET /api/v1/jobs/7_[3-5]", "Host: " + host + "\n" + cookie))
                .contains("there is no job 7_[3-5]");
    }

    @Test
    void assetsLeadToNoOtherFile() throws IOException {
        for (String name : List.of(
                "Portal.class", "..%2Fcluster%2Fssh%2Fserve.sh", "..%2Fview%2Freport%2Freport.css", "none.css")) {
            assertThat(ask("GET /assets/" + name, "Host: " + host + "\n" + cookie))
                    .containsPattern("^HTTP/1.1 40[04]");
        }
    }

    @Test
    void aPortIsHeldOnEveryLoopbackAddressOrNotAtAll() throws IOException {
        Loopback loopback = Loopback.listen(0);
        List<InetAddress> addresses = loopback.channels().stream()
                .map(channel -> channel.socket().getInetAddress())
                .toList();
        for (var channel : loopback.channels()) {
            channel.close();
        }
        assertThat(addresses).allMatch(InetAddress::isLoopbackAddress);
        for (InetAddress address : addresses) {
            try (var squatter = new ServerSocket(0, 1, address)) {
                assertThatThrownBy(() -> Loopback.listen(squatter.getLocalPort()))
                        .hasMessageContaining("choose another");
            }
        }
    }

    /** The whole answer. */
    private static String ask(String line, String headers) throws IOException {
        try (var socket =
                new Socket(InetAddress.ofLiteral("127.0.0.1"), portal.server().port())) {
            String request = line + " HTTP/1.1\n" + headers + "Connection: close\n\n";
            socket.getOutputStream().write(request.replace("\n", "\r\n").getBytes(UTF_8));
            return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8))
                    .lines()
                    .collect(joining("\n"));
        }
    }
}
