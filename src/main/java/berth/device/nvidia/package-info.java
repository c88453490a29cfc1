/** NVIDIA's GPUs, through NVML. */
@NullMarked
package berth.device.nvidia;

import org.jspecify.annotations.NullMarked;
