/** AMD's GPUs, through ROCm SMI, sysfs, amd-smi or rocm-smi. */
@NullMarked
package berth.device.amd;

import org.jspecify.annotations.NullMarked;
