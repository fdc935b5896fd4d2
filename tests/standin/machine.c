/* The devices, the lock and the tally. */
#include "machine.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "standin.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static standin_tally tally;
static _Thread_local int chosen_device;

static long setting(const char *name, long otherwise)
{
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : otherwise;
}

static int device_count(void)
{
    return (int)setting("GLC_STANDIN_DEVICES", 1);
}

size_t memory_size(void)
{
    return (size_t)setting("GLC_STANDIN_MEGABYTES", 4000) * 1000000;
}

int warp_size(void)
{
    return (int)setting("GLC_STANDIN_WARP", 32);
}

int current_device(void)
{
    return chosen_device;
}

void rule_broken(const char *function, const char *rule)
{
    fprintf(stderr, "CUDA stand-in: %s requires %s\n", function, rule);
    abort();
}

bool begin_call(void)
{
    pthread_mutex_lock(&lock);
    tally.calls++;
    return tally.calls >= setting("GLC_STANDIN_FAIL_FIRST", 0) &&
           tally.calls <= setting("GLC_STANDIN_FAIL_LAST", 0);
}

void end_call(const bool *failing)
{
    (void)failing;
    pthread_mutex_unlock(&lock);
}

void *new_object(size_t size)
{
    void *object = calloc(1, size);
    REQUIRE(object);
    tally.objects++;
    return object;
}

void delete_object(void *object)
{
    REQUIRE(object);
    tally.objects--;
    free(object);
}

standin_tally standin_take_tally(void)
{
    const standin_tally taken = tally;
    tally.calls = 0;
    return taken;
}

const char *cudaGetErrorString(cudaError_t error)
{
    return error == cudaErrorMemoryAllocation ? "out of memory" : "the stand-in was told to fail";
}

cudaError_t cudaGetDeviceCount(int *count)
{
    CALL(cudaErrorInitializationError);
    if (device_count() <= 0)
        return device_count() < 0 ? cudaErrorInsufficientDriver : cudaErrorNoDevice;
    *count = device_count();
    return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *prop, int device)
{
    CALL(cudaErrorUnknown);
    REQUIRE(device >= 0 && device < device_count());
    const int capability = (int)setting("GLC_STANDIN_CAPABILITY", 90);
    *prop = (struct cudaDeviceProp){.name = "stand-in",
                                    .uuid = {{(char)(device + 1)}},
                                    .totalGlobalMem = memory_size(),
                                    .major = capability / 10,
                                    .minor = capability % 10};
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device)
{
    CALL(cudaErrorDevicesUnavailable);
    REQUIRE(device >= 0 && device < device_count());
    chosen_device = device;
    return cudaSuccess;
}

cudaError_t cudaGetDevice(int *device)
{
    CALL(cudaErrorUnknown);
    *device = chosen_device;
    return cudaSuccess;
}
