/* The CUDA back end is a plug-in, so that one build also starts at once where there is no CUDA. */
#ifndef GLC_BACKEND_PLUGIN_H
#define GLC_BACKEND_PLUGIN_H

#include "backend/backend.h"

/* What the plug-in exports, as `glc_plugin_entry`. */
typedef struct glc_plugin {
    const char *version; /* must equal the library's */
    const glc_backend *backend;
    const struct glc_gpu_engines *euclidean;
    const struct glc_entropic_backend *entropic;
    const struct glc_device_calls *tensor;
    glc_code (*find_gpu)(glc_error *err);
} glc_plugin;

/* Loads the file that GLC_CUDA_PLUGIN names, or else libglcnet_cuda.so. It stays loaded. */
glc_code glc_load_cuda_plugin(const glc_plugin **loaded, glc_error *err);
glc_code glc_load_cuda_backend(const glc_backend **backend, glc_error *err);

/* Fails, with the cause, unless this process has a GPU that it can use. */
glc_code glc_require_gpu(glc_error *err);

#endif
