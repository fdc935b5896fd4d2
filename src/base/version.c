#include "glcnet.h"

const char *glc_version(void)
{
    return GLC_VERSION;
}
