#include "base/memory.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

static double limit_on(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 ? (double)limit.rlim_cur : INFINITY;
}

/* Linux does not enforce RLIMIT_RSS, but SLURM sets it to the job's memory. */
static double usable_bytes(void)
{
    const double physical = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    return fmin(physical, fmin(limit_on(RLIMIT_RSS), limit_on(RLIMIT_AS)));
}

bool glc_fits_in_memory(double bytes)
{
    const double not_worth_asking = 1e6;
    return bytes <= not_worth_asking || bytes <= usable_bytes();
}

glc_code glc_check_memory(double bytes, glc_error *err, const char *what, ...)
{
    if (glc_fits_in_memory(bytes))
        return GLC_OK;
    glc_error subject;
    va_list arguments;
    va_start(arguments, what);
    vsnprintf(subject.message, sizeof subject.message, what, arguments);
    va_end(arguments);
    return GLC_FAIL(err, GLC_NO_MEMORY,
                    "out of memory: %s needs at least %.3g GB, and the process can have %.3g GB",
                    subject.message, bytes / 1e9, usable_bytes() / 1e9);
}
