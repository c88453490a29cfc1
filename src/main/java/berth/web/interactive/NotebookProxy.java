package berth.web.interactive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import berth.model.Problem;
import berth.model.Text;
import berth.web.Access;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Set;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpStream;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/**
 * Passes the requests of a notebook's origin on to its Jupyter server. Each has a channel of its own and goes as
 * HTTP/1.0, so its answer ends where the channel does. A WebSocket becomes a {@link Tunnel}.
 */
final class NotebookProxy extends Handler.Abstract {
    private static final Set<HttpHeader> NOT_SENT_ON =
            Set.of(HttpHeader.AUTHORIZATION, HttpHeader.EXPECT, HttpHeader.CONNECTION);
    private static final Set<HttpHeader> NOT_SENT_BACK = Set.of(HttpHeader.DATE, HttpHeader.SERVER);
    private static final int LONGEST_LINE = 1 << 16;

    private final Access access;
    private final JobConnection connection;

    NotebookProxy(Access access, JobConnection connection) {
        this.access = access;
        this.connection = connection;
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        if (request.getHeaders().contains(HttpHeader.TRANSFER_ENCODING)) {
            return refuse(HttpStatus.LENGTH_REQUIRED_411, "the request must give its length", response, callback);
        }
        Channel channel;
        try {
            channel = connection.bridge().toSocket();
        } catch (Problem problem) {
            return refuse(HttpStatus.SERVICE_UNAVAILABLE_503, problem.getMessage(), response, callback);
        }
        try {
            send(request, channel);
            answer(channel, request, response);
            callback.succeeded();
        } catch (IOException failure) {
            channel.close();
            if (!response.isCommitted()) {
                response.getHeaders().remove(HttpHeader.CONTENT_LENGTH);
                return refuse(
                        HttpStatus.BAD_GATEWAY_502,
                        "JupyterLab does not answer; its job may have ended",
                        response,
                        callback);
            }
            callback.failed(failure);
        }
        return true;
    }

    private void send(Request request, Channel channel) throws IOException {
        HttpFields headers = request.getHeaders();
        boolean upgrade = headers.contains(HttpHeader.UPGRADE);
        String head = "%s %s %s\r\n%s\r\n"
                .formatted(
                        request.getMethod(),
                        request.getHttpURI().getPathQuery(),
                        upgrade ? "HTTP/1.1\r\nConnection: Upgrade" : "HTTP/1.0",
                        headers.stream()
                                .filter(field -> !isAmong(NOT_SENT_ON, field))
                                .map(field -> field.getName() + ": "
                                        + withoutSecrets(field, headers.get(HttpHeader.HOST)) + "\r\n")
                                .collect(joining()));
        channel.write(ISO_8859_1.encode(head));
        InputStream body = Content.Source.asInputStream(request);
        byte[] buffer = new byte[Channel.LARGEST_DATA];
        for (int size = body.read(buffer); size >= 0; size = body.read(buffer)) {
            channel.write(ByteBuffer.wrap(buffer, 0, size));
        }
    }

    /** Jupyter logs headers to the job's output, which others may read. */
    private String withoutSecrets(HttpField field, String authority) {
        if (field.getHeader() != HttpHeader.COOKIE) {
            return field.getValue().replace(authority, "localhost").replace(access.token(), "");
        }
        return Text.words(field.getValue(), ';').stream()
                .filter(cookie -> !cookie.contains(access.token()))
                .map(String::strip)
                .collect(joining("; "));
    }

    private static void answer(Channel channel, Request request, Response response) throws IOException {
        String status = readLine(channel);
        if (!status.matches("HTTP/1\\.[01] \\d{3}( .*)?")) {
            throw new IOException("it does not speak HTTP");
        }
        response.setStatus(Integer.parseInt(Text.words(status, ' ').get(1)));
        HttpFields.Mutable headers = response.getHeaders();
        // Jupyter has its own, and could not run under the portal's.
        headers.remove("Content-Security-Policy");
        headers.remove(HttpHeader.CACHE_CONTROL);
        for (String line = readLine(channel); line.contains(":"); line = readLine(channel)) {
            int colon = line.indexOf(':');
            var field = new HttpField(
                    line.substring(0, colon), line.substring(colon + 1).strip());
            if (!isAmong(NOT_SENT_BACK, field)) {
                headers.add(field);
            }
        }
        if (response.getStatus() == HttpStatus.SWITCHING_PROTOCOLS_101) {
            request.setAttribute(HttpStream.UPGRADE_CONNECTION_ATTRIBUTE, new Tunnel(request, channel));
            return;
        }
        OutputStream body = Content.Sink.asOutputStream(response);
        // Where the server speaks HTTP/1.1 and refuses an upgrade, it keeps the connection.
        long left = headers.contains(HttpHeader.CONTENT_LENGTH)
                ? headers.getLongField(HttpHeader.CONTENT_LENGTH)
                : Long.MAX_VALUE;
        byte[] buffer = new byte[Channel.LARGEST_DATA];
        for (int size; left > 0 && (size = channel.read(buffer)) >= 0; left -= size) {
            body.write(buffer, 0, size);
        }
        channel.close();
    }

    private static boolean isAmong(Set<HttpHeader> headers, HttpField field) {
        return field.getHeader() != null && headers.contains(field.getHeader());
    }

    private static String readLine(Channel channel) throws IOException {
        var line = new ByteArrayOutputStream();
        for (int next = channel.read(); next != '\n'; next = channel.read()) {
            if (next < 0 || line.size() > LONGEST_LINE) {
                throw new EOFException();
            }
            line.write(next);
        }
        return line.toString(ISO_8859_1).strip();
    }

    private static boolean refuse(int status, String cause, Response response, Callback callback) {
        response.setStatus(status);
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, "text/plain; charset=utf-8");
        Content.Sink.write(response, true, "berth: " + cause + "\n", callback);
        return true;
    }
}
