package berth.service.socket;

import berth.model.Problem;
import berth.model.ServiceLimits;
import java.time.Duration;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;

/**
 * One user's share of the service. Users share no queue and no count, so one's flood waits or is refused by itself.
 * docs/reference/limits.md states the limits.
 */
final class UserQuota {
    /** Enough for a stream of submits to share their commits. */
    private static final int QUICK_TURNS = 8;

    private static final int COSTLY_TURNS = 2;
    private static final int OPEN_LISTINGS = 8;

    /** A listing whose reader has taken nothing for this long is not about to end. */
    private static final Duration STALL = Duration.ofSeconds(2);

    /** Connections of one kind, and the bytes that they hold. */
    final class Pool {
        private final String kind;
        private final String key;
        private final ToIntFunction<ServiceLimits> most;
        private int connections;
        private long bytes;

        private Pool(String kind, String key, ToIntFunction<ServiceLimits> most) {
            this.kind = kind;
            this.key = key;
            this.most = most;
        }

        /** Throws a {@link Problem}, and then has taken nothing. */
        synchronized void take(int moreConnections, long moreBytes) {
            ServiceLimits now = limits.get();
            if (moreConnections > 0 && connections + moreConnections > most.applyAsInt(now)) {
                throw new Problem(String.format(
                        Locale.ROOT,
                        "you have reached the limit of %,d %s (%s in [service_limits]); try again when some have ended",
                        most.applyAsInt(now),
                        kind,
                        key));
            }
            if (moreBytes > 0 && bytes + moreBytes > now.transit().mebibytes() << 20) {
                throw new Problem("your requests and unread answers would pass the limit of " + now.transit()
                        + " (transit_size in [service_limits]); ask for less, or for less at once");
            }
            connections += moreConnections;
            bytes += moreBytes;
        }

        synchronized void give(int fewerConnections, long fewerBytes) {
            connections -= fewerConnections;
            bytes -= fewerBytes;
        }
    }

    final Pool commands = new Pool("commands at once", "commands", ServiceLimits::commands);
    final Pool followers = new Pool("commands that wait for jobs", "followers", ServiceLimits::followers);
    final Semaphore quickTurns = new Semaphore(QUICK_TURNS, true);
    final Semaphore costlyTurns = new Semaphore(COSTLY_TURNS, true);

    private final Supplier<ServiceLimits> limits;
    private final Semaphore listingPlaces = new Semaphore(OPEN_LISTINGS, true);
    private final Set<QuotaUse> listings = ConcurrentHashMap.newKeySet();

    UserQuota(Supplier<ServiceLimits> limits) {
        this.limits = limits;
    }

    /** A listing holds its rows until they have been read. Waits for a place, unless none is going to come free. */
    void openListing(QuotaUse use) {
        try {
            while (!listingPlaces.tryAcquire(STALL.toMillis(), TimeUnit.MILLISECONDS)) {
                if (listings.stream()
                                .filter(open -> open.hasBeenSendingFor(STALL))
                                .count()
                        >= OPEN_LISTINGS) {
                    throw new Problem(
                            "you have reached the limit of " + OPEN_LISTINGS
                                    + " listings whose output is not being read; read or end one, such as a pager that was left open");
                }
            }
        } catch (InterruptedException unexpected) {
            throw new IllegalStateException(unexpected);
        }
        listings.add(use);
    }

    /** Safe to repeat. */
    void closeListing(QuotaUse use) {
        if (listings.remove(use)) {
            listingPlaces.release();
        }
    }
}
