package berth.advice.check.site;

/** Tells a slip of the finger from the name of other hardware. */
final class Names {
    private Names() {}

    /** "h100" is one letter from "a100" and "cc9.0" from "cc8.0", and neither is a slip. */
    static boolean couldBeMistyped(String typed, String near) {
        boolean bothModels = typed.matches(".*\\d.*") && near.matches(".*\\d.*") && typed.length() == near.length();
        return !bothModels || typed.equalsIgnoreCase(near);
    }
}
