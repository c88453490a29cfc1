package berth.device;

/** One maker's accelerators. Its methods may hang or crash, so only the probe calls them. */
public interface Vendor {
    Inventory discover();
}
