package berth.web;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/**
 * Further origins, for pages that are not berth's own. Each has its own name, token and {@link Guard}, so its scripts can
 * reach neither the portal nor each other. They share the portal's port, so that one ssh tunnel carries them all.
 */
public final class Origins extends Handler.Wrapper {
    private record Origin(Access access, Guard guard) {}

    private final List<Origin> origins = new CopyOnWriteArrayList<>();

    public void add(Access access, Handler handler) {
        var guard = new Guard(access);
        guard.setHandler(handler);
        origins.add(new Origin(access, guard));
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws Exception {
        String host = Guard.hostOf(requireNonNullElse(request.getHeaders().get(HttpHeader.HOST), ""));
        for (Origin origin : origins) {
            if (origin.access.isHost(host)) {
                return origin.guard.handle(request, response, callback);
            }
        }
        return super.handle(request, response, callback);
    }
}
