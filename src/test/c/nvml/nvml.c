/*
 * A stand-in for NVIDIA's library. It is compiled against the real header, so the compiler checks each signature and
 * lays out each struct. Macros choose what goes wrong.
 */
#include <nvml.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#ifndef INIT_STATUS
#define INIT_STATUS NVML_SUCCESS
#endif
#ifndef SECOND_STATUS
#define SECOND_STATUS NVML_SUCCESS
#endif
#ifndef SECOND_MIG
#define SECOND_MIG NVML_DEVICE_MIG_DISABLE
#endif

_Static_assert(sizeof(nvmlPciInfo_t) == 68, "Nvml.PCI_INFO_SIZE is too small");

struct nvmlDevice_st {
    unsigned int bus;
    const char *uuid, *name;
};

/* Not in the order of their buses. The second here is CUDA's first. */
static struct nvmlDevice_st gpus[] = {{0xB1, "GPU-bbbb", "NVIDIA A10"}, {0x17, "GPU-aaaa", "NVIDIA A100-SXM4-40GB"}};

nvmlReturn_t nvmlInit_v2(void) {
    puts("a library may print");
    fflush(stdout);
#ifdef CRASH
    raise(SIGKILL);
#endif
#ifdef HANG
    sleep(600);
#endif
    return INIT_STATUS;
}

const char *nvmlErrorString(nvmlReturn_t status) {
    return status == NVML_ERROR_LIB_RM_VERSION_MISMATCH ? "version mismatch" : "GPU is lost";
}

nvmlReturn_t nvmlDeviceGetCount_v2(unsigned int *count) {
    *count = 2;
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetHandleByIndex_v2(unsigned int index, nvmlDevice_t *device) {
    *device = &gpus[index];
    return index == 1 ? SECOND_STATUS : NVML_SUCCESS;
}

/* Fills all of the buffer that the header promises, so that a smaller one would be noticed. */
static nvmlReturn_t copy(const char *text, char *buffer, unsigned int size, unsigned int promised) {
    if (size < promised) return NVML_ERROR_INSUFFICIENT_SIZE;
    strncpy(buffer, text, size);
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetUUID(nvmlDevice_t device, char *uuid, unsigned int size) {
    return copy(device->uuid, uuid, size, NVML_DEVICE_UUID_V2_BUFFER_SIZE);
}

nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char *name, unsigned int size) {
    return copy(device->name, name, size, NVML_DEVICE_NAME_V2_BUFFER_SIZE);
}

/* Every other byte is the same for both GPUs, so a wrong offset leaves them unsorted. */
nvmlReturn_t nvmlDeviceGetPciInfo_v3(nvmlDevice_t device, nvmlPciInfo_t *pci) {
    memset(pci, 0, sizeof *pci);
    snprintf(pci->busId, sizeof pci->busId, NVML_DEVICE_PCI_BUS_ID_FMT, 0, device->bus, 0);
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetMigMode(nvmlDevice_t device, unsigned int *current, unsigned int *pending) {
    if (device == &gpus[0]) return NVML_ERROR_NOT_SUPPORTED;
    *current = SECOND_MIG;
    *pending = NVML_DEVICE_MIG_ENABLE;
    return NVML_SUCCESS;
}
