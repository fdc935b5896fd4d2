/* Launching a kernel, within the limits of compute capability 8.0. */
#include <string.h>

#include "machine.h"

struct launch {
    const kernel *kernel;
    dim3 grid, block;
    max_align_t argument[4096 / sizeof(max_align_t)];
};

static void run_launch(int device, void *arguments)
{
    struct launch *launch = arguments;
    launch->kernel->run(device, launch->argument, launch->grid, launch->block);
}

cudaError_t cudaLaunchKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args,
                             size_t sharedMem, cudaStream_t stream)
{
    CALL(cudaErrorLaunchOutOfResources);
    struct launch launch = {.kernel = func, .grid = gridDim, .block = blockDim};
    const size_t size = launch.kernel->argument_size;
    const uint64_t threads = (uint64_t)blockDim.x * blockDim.y;
    REQUIRE(gridDim.x >= 1 && gridDim.x <= INT32_MAX && gridDim.y >= 1 && gridDim.y <= 65535);
    REQUIRE(threads >= 1 && threads <= 1024 && size <= sizeof launch.argument);
    REQUIRE(gridDim.z == 1 && blockDim.z == 1 && sharedMem == 0); /* all that is modelled */
    memcpy(launch.argument, args[0], size);
    enqueue(stream, run_launch, &launch, offsetof(struct launch, argument) + size);
    return cudaSuccess;
}
