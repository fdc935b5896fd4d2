/* The hardware that a conformance suite runs on. */
#ifndef GLC_TESTS_DEVICES_H
#define GLC_TESTS_DEVICES_H

#include <string.h>

#include "backend/plugin.h"
#include "unit/plugins.h"

enum { SKIPPED = 77 };

/* For the names of tests. */
static const char *const kernel_names[] = {"", "avx512/", "avx2/", "portable/"};
static const char *const form_names[] = {"auto", "sparse", "dense"};
static const char *const precision_names[] = {"auto", "single", "double"};

static inline int skip_all(const char *what, const char *reason)
{
    printf("SKIPPED: %s: %s\n", what, reason);
    return SKIPPED;
}

/* Shows the skip if not. */
static inline bool has_kernels(int kernels)
{
    bool present = kernels == GLC_KERNELS_PORTABLE;
#ifdef __x86_64__
    if (kernels == GLC_KERNELS_AVX512)
        present = __builtin_cpu_supports("avx512f");
    if (kernels == GLC_KERNELS_AVX2)
        present = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#endif
    if (!present)
        skip_all(kernel_names[kernels], "this processor lacks the instructions");
    return present;
}

static inline const char *gpu_title(bool standin)
{
    return standin ? "the CUDA back end on a host STAND-IN, not on a GPU"
                   : "the CUDA back end on a GPU";
}

/* Returns 0, or else the status to exit with. */
static inline int load_gpu(bool standin, const glc_backend **backend)
{
    const char *title = gpu_title(standin);
    glc_error err;
    char text[8];
    if (!select_plugin(standin ? "libglcnet_standin.so" : "../libglcnet_cuda.so"))
        return skip_all(title, "the plug-in was not built");
    if (!standin && !dlopen("libcuda.so.1", RTLD_LAZY))
        return skip_all(title, "there is no NVIDIA driver");
    if (glc_load_cuda_backend(backend, &err) != GLC_OK) {
        fprintf(stderr, "%s\n", err.message);
        return 1;
    }
    if ((*backend)->describe(text, sizeof text, &err) != GLC_OK && !standin &&
        strstr(err.message, "no CUDA device"))
        return skip_all(title, err.message);
    if (standin) { /* on the second device, to catch a thread that does not choose it */
        setenv("GLC_STANDIN_DEVICES", "2", 1);
        setenv("OMPI_COMM_WORLD_LOCAL_RANK", "1", 1);
    }
    return 0;
}

#endif
