#include "backend/cuda/device.h"

#include <stdio.h>
#include <stdlib.h>

#include "backend/cuda/queue.h"

enum { OLDEST_GENERATION = 8 };

static glc_code count_devices(int *count, glc_error *err)
{
    cudaError_t status = cudaGetDeviceCount(count);
    if (status == cudaErrorInsufficientDriver || status == cudaErrorStubLibrary)
        return GLC_FAIL(err, GLC_DEVICE_FAILED, "there is no NVIDIA driver, or none for CUDA %d",
                        CUDART_VERSION / 1000);
    if (status == cudaErrorNoDevice || (status == cudaSuccess && *count == 0))
        return GLC_FAIL(err, GLC_DEVICE_FAILED, "no CUDA device is visible");
    if (status != cudaSuccess)
        return GLC_FAIL(err, GLC_DEVICE_FAILED, "CUDA did not start: %s",
                        cudaGetErrorString(status));
    return GLC_OK;
}

static glc_code read_properties(int device, struct cudaDeviceProp *properties, glc_error *err)
{
    cudaError_t status = cudaGetDeviceProperties(properties, device);
    if (status == cudaSuccess)
        return GLC_OK;
    return GLC_FAIL(err, GLC_DEVICE_FAILED, "GPU %d does not answer: %s", device,
                    cudaGetErrorString(status));
}

/* Open MPI's comes first: under mpirun in a SLURM job, SLURM's is the launcher's own. */
static unsigned long rank_on_node(void)
{
    const char *rank = getenv("OMPI_COMM_WORLD_LOCAL_RANK");
    rank = rank ? rank : getenv("SLURM_LOCALID");
    return rank ? strtoul(rank, NULL, 10) : 0;
}

glc_code glc_choose_device(int *device, char *name, size_t size, glc_error *err)
{
    int count;
    struct cudaDeviceProp card;
    GLC_PASS(count_devices(&count, err));
    *device = (int)(rank_on_node() % (unsigned long)count);
    GLC_PASS(read_properties(*device, &card, err));
    if (card.major < OLDEST_GENERATION)
        return GLC_FAIL(
            err, GLC_DEVICE_FAILED,
            "GPU %d (%s) is too old: it has compute capability %d.%d, and %d.0 is needed", *device,
            card.name, card.major, card.minor, OLDEST_GENERATION);
    snprintf(name, size, "cuda %d (%.100s)", *device, card.name);
    return GLC_OK;
}

glc_code glc_describe_gpus(char *text, size_t size, glc_error *err)
{
    int count;
    size_t used = 0;
    GLC_PASS(count_devices(&count, err));
    for (int device = 0; device < count && used < size; device++) {
        struct cudaDeviceProp card;
        GLC_PASS(read_properties(device, &card, err));
        used += (size_t)snprintf(text + used, size - used,
                                 "cuda %d: %s, %.1f GB, compute capability %d.%d%s\n", device,
                                 card.name, (double)card.totalGlobalMem / 1e9, card.major,
                                 card.minor, card.major < OLDEST_GENERATION ? " (too old)" : "");
    }
    return GLC_OK;
}
