package berth.metrics;

/** A metric's name, without "berth_", and what it means. A name that ends in "_total" is a counter's. */
record Family(String name, String help) {
    boolean isCounter() {
        return name.endsWith("_total");
    }
}
