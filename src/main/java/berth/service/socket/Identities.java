package berth.service.socket;

import berth.embedded.Setting;
import berth.model.Actor;
import berth.model.User;
import berth.os.Link;
import berth.os.Peer;
import berth.os.Users;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Finds out who is calling. It asks the kernel and the machine's lists of users, and reads nothing from the caller. */
public final class Identities {
    private final Setting setting;
    private final Supplier<List<String>> administrators;

    /** Each administrator is a user, or "@" and a group. */
    public Identities(Setting setting, Supplier<List<String>> administrators) {
        this.setting = setting;
        this.administrators = administrators;
    }

    /** Whose share of the service the connection counts against. It looks nothing up, so it is always quick. */
    long uidOf(Link link) throws IOException {
        return setting.isShared() ? link.peerUid() : setting.user().uid();
    }

    /** Empty for a stranger at a personal service. */
    Optional<Actor> admit(Link link) throws IOException {
        if (!setting.isShared()) {
            return link.peerUid() == setting.user().uid()
                    ? Optional.of(new Actor(setting.user(), true, null))
                    : Optional.empty();
        }
        Peer peer = link.peer();
        User user = Users.of(peer.uid(), peer.gid());
        boolean administers = user.uid() == 0 || administrators.get().stream().anyMatch(name -> names(name, user));
        return Optional.of(new Actor(user, administers, peer.rights()));
    }

    /** Membership is looked up afresh, so that taking someone out of a group takes effect before they log out. */
    private static boolean names(String administrator, User user) {
        if (!administrator.startsWith("@")) {
            return Users.uid(administrator).equals(Optional.of(user.uid()));
        }
        List<Long> groups = Users.entry(user.uid()).map(Users::groups).orElse(List.of());
        return Users.gid(administrator.substring(1)).filter(groups::contains).isPresent();
    }
}
