/* Sums over the GPUs of all ranks, by NCCL. The library is loaded when the first sum needs it. */
#ifndef GLC_BACKEND_CUDA_RING_H
#define GLC_BACKEND_CUDA_RING_H

#include "backend/cuda/queue.h"
#include "base/peers.h"

/* A communicator. A pointer to one starts as NULL. */
typedef struct glc_ring glc_ring;

/* Collective, on a queue that has been entered and has not failed. It returns with the sum made. */
glc_code glc_ring_sum(glc_ring **ring, glc_queue *queue, glc_peers *peers,
                      const glc_arithmetic *arithmetic, void *values, int64_t count,
                      glc_error *err);

/* NCCL may wait for the other ranks to close theirs, so one that failed must tell them first. */
void glc_ring_close(glc_ring **ring);

#endif
