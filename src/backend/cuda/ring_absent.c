/* In place of ring.c, where NCCL's header was not found. */
#include "backend/cuda/ring.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

glc_code glc_ring_sum(glc_ring **ring, glc_queue *queue, glc_peers *peers,
                      const glc_arithmetic *arithmetic, void *values, int64_t count, glc_error *err)
{
    return GLC_FAIL(err, GLC_DEVICE_FAILED,
                    "training on several GPUs needs NCCL, and this glcnet was built without it");
}

void glc_ring_close(glc_ring **ring)
{
}

// NOLINTEND(misc-unused-parameters)
