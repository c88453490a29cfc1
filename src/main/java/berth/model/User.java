package berth.model;

public record User(String name, long uid, String group, long gid) {}
