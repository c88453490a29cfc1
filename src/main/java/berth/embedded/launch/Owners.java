package berth.embedded.launch;

import berth.embedded.Setting;
import berth.model.Rights;
import berth.model.User;
import berth.os.Frame;
import berth.os.Users;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells a shared service's shepherd whom its children become. */
public final class Owners {
    private Owners() {}

    /** Groups are looked up now, so that a job that has waited gains and loses them as a fresh login would. */
    public static List<Frame> frames(Setting setting, String socket, User owner, @Nullable Rights rights) {
        if (!setting.isShared()) {
            return List.of(Frame.of("owner"), Frame.of("hard-limits"));
        }
        Rights granted = rights == null ? new Rights(List.of(), List.of()) : rights;
        List<Long> groups = Users.entry(owner.uid()).map(Users::groups).orElse(granted.groups());
        return List.of(
                Frame.ofAll(
                        "owner",
                        Stream.concat(Stream.<Object>of(socket, owner.uid(), owner.gid()), groups.stream())
                                .toList()),
                Frame.ofAll("hard-limits", granted.hardLimits()));
    }
}
