package berth.model;

/** What joins devices directly, beside PCIe. */
public enum Fabric {
    NVLINK,
    XELINK,
    XGMI,
    ROCE
}
