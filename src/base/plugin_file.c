#include "base/plugin_file.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Not by $ORIGIN, which under a sanitizer is the sanitizer's. */
static void find_own_folder(char folder[PATH_MAX])
{
    static const char landmark;
    Dl_info symbol;
    struct link_map *self;
    if (dladdr1(&landmark, &symbol, (void **)&self, RTLD_DL_LINKMAP) && *self->l_name)
        dlinfo(self, RTLD_DI_ORIGIN, folder);
    else if (readlink("/proc/self/exe", folder, PATH_MAX - 1) > 0)
        *strrchr(folder, '/') = '\0';
}

void *glc_open_plugin(const char *name, int flags)
{
    char folder[PATH_MAX] = "", path[2 * PATH_MAX];
    find_own_folder(folder);
    snprintf(path, sizeof path, "%s/%s", folder, name);
    if (access(path, F_OK) != 0)
        snprintf(path, sizeof path, "%s/" GLC_LIBRARY_FROM_PROGRAM "/%s", folder, name);
    return dlopen(path, flags);
}
