#include "backend/plugin.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "base/plugin_file.h"

glc_code glc_load_cuda_plugin(const glc_plugin **loaded, glc_error *err)
{
    const char *chosen = secure_getenv("GLC_CUDA_PLUGIN");
    /* The plug-in's libraries take long to load, so spare a machine that cannot use them. */
    if (!chosen && !dlopen("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL))
        return GLC_FAIL(err, GLC_DEVICE_FAILED, "there is no NVIDIA driver (libcuda.so.1)");
    void *library = chosen ? dlopen(chosen, RTLD_NOW | RTLD_LOCAL)
                           : glc_open_plugin("libglcnet_cuda.so", RTLD_NOW | RTLD_LOCAL);
    const glc_plugin *plugin = library ? dlsym(library, "glc_plugin_entry") : NULL;
    if (!plugin)
        return GLC_FAIL(err, GLC_DEVICE_FAILED, "the CUDA plug-in did not load: %s", dlerror());
    if (strcmp(plugin->version, glc_version()) != 0)
        return GLC_FAIL(err, GLC_DEVICE_FAILED, "the CUDA plug-in is from glcnet %s, not %s",
                        plugin->version, glc_version());
    *loaded = plugin;
    return GLC_OK;
}

glc_code glc_load_cuda_backend(const glc_backend **backend, glc_error *err)
{
    const glc_plugin *plugin;
    GLC_PASS(glc_load_cuda_plugin(&plugin, err));
    *backend = plugin->backend;
    return GLC_OK;
}

glc_code glc_require_gpu(glc_error *err)
{
    const glc_plugin *plugin;
    GLC_PASS(glc_load_cuda_plugin(&plugin, err));
    return plugin->find_gpu(err);
}
