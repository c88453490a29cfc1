package berth.model;

public record User(String name, long uid, String group, long gid) {
    /** One person may submit under several groups. */
    public boolean is(User other) {
        return uid == other.uid && name.equals(other.name);
    }
}
