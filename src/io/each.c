#include "io/each.h"

#include "base/peers.h"

glc_code glc_for_each(int count, int threads, glc_numbered_step *step, void *context,
                      glc_error *err)
{
    glc_code st = GLC_OK;
    int failed = count;
#pragma omp parallel for schedule(monotonic : dynamic) num_threads(threads) if (count > 1)
    for (int k = 0; k < count; k++) {
        glc_error cause;
        int limit;
#pragma omp atomic read
        limit = failed;
        const glc_code code = k < limit ? step(context, k, &cause) : GLC_OK;
        if (code == GLC_OK)
            continue;
#pragma omp critical(glc_each)
        if (st == GLC_OK || (code != GLC_STOPPED && (k < failed || st == GLC_STOPPED))) {
#pragma omp atomic write
            failed = k;
            st = GLC_FAIL(err, code, "%s", cause.message);
        }
    }
    return st;
}
