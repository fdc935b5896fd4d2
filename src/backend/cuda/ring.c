#include "backend/cuda/ring.h"

#include <dlfcn.h>
#include <nccl.h>
#include <stdlib.h>
#include <string.h>

#define NCCL_CALLS(X)        \
    X(ncclGetUniqueId)       \
    X(ncclCommInitRank)      \
    X(ncclAllReduce)         \
    X(ncclCommGetAsyncError) \
    X(ncclCommAbort)         \
    X(ncclGetErrorString)

struct glc_ring {
    ncclComm_t communicator;
#define DECLARE(call) __typeof__(call) *call; // NOLINT(bugprone-macro-parentheses)
    NCCL_CALLS(DECLARE)
};

/* It stays loaded. */
static glc_code load(glc_ring *ring, glc_error *err)
{
    const char *chosen = secure_getenv("GLC_NCCL_LIBRARY");
    void *library = dlopen(chosen ? chosen : GLC_NCCL_LIBRARY, RTLD_NOW | RTLD_LOCAL);
#define FIND(call) &&(ring->call = dlsym(library, #call))
    if (library NCCL_CALLS(FIND)) // NOLINT(bugprone-assignment-in-if-condition)
        return GLC_OK;
    return GLC_FAIL(err, GLC_DEVICE_FAILED,
                    "training on several GPUs needs NCCL, which did not load: %s", dlerror());
}

static void note(const glc_ring *ring, glc_queue *queue, const char *call, ncclResult_t result)
{
    if (result != ncclSuccess && queue->failure == GLC_OK)
        queue->failure = GLC_FAIL(&queue->cause, GLC_DEVICE_FAILED,
                                  "NCCL failed: %s: %s (NCCL_DEBUG=WARN says more)", call,
                                  ring->ncclGetErrorString(result));
}

#define NCCL(ring, queue, call, ...) note(ring, queue, #call, (ring)->call(__VA_ARGS__))

static glc_code find_sharers(const cudaUUID_t *cards, int ranks, glc_error *err)
{
    for (int rank = 0; rank < ranks; rank++)
        for (int other = 0; other < rank; other++)
            if (memcmp(&cards[rank], &cards[other], sizeof *cards) == 0)
                return GLC_FAIL(err, GLC_DEVICE_FAILED,
                                "ranks %d and %d share a GPU, which NCCL does not allow: start no "
                                "more ranks on a node than it has GPUs",
                                other, rank);
    return GLC_OK;
}

/* On a shared card, NCCL says only "invalid usage", or hangs. */
static glc_code require_own_cards(glc_queue *queue, glc_peers *peers, glc_error *err)
{
    glc_code st = GLC_OK;
    glc_pool pool = {0};
    struct cudaDeviceProp card = {0};
    cudaUUID_t *cards = GLC_NEW(&pool, cudaUUID_t, peers->size);
    GLC_TRY(glc_pool_status(&pool, err));
    GLC_CUDA(queue, cudaGetDeviceProperties, &card, queue->device);
    GLC_TRY(glc_queue_status(queue, err));
    cards[peers->rank] = card.uuid;
    GLC_TRY(glc_unite(peers, cards, peers->size * (int64_t)sizeof *cards, err));
    st = find_sharers(cards, peers->size, err);
done:
    glc_pool_release(&pool);
    return st;
}

static glc_code join(glc_ring *ring, glc_queue *queue, glc_peers *peers, glc_error *err)
{
    ncclUniqueId id = {0};
    ncclComm_t communicator = NULL;
    GLC_PASS(require_own_cards(queue, peers, err));
    GLC_PASS(load(ring, err));
    if (peers->rank == 0)
        NCCL(ring, queue, ncclGetUniqueId, &id);
    GLC_PASS(glc_queue_status(queue, err));
    GLC_PASS(glc_broadcast(peers, &id, sizeof id, 0, err));
    NCCL(ring, queue, ncclCommInitRank, &communicator, peers->size, id, peers->rank);
    GLC_PASS(glc_queue_status(queue, err));
    ring->communicator = communicator;
    return GLC_OK;
}

enum { WAITING = 1, BROKEN = 2 };

static uint8_t look(const glc_ring *ring, glc_queue *queue)
{
    ncclResult_t state = ncclSuccess;
    const cudaError_t status = cudaStreamQuery(queue->stream);
    if (status != cudaErrorNotReady)
        glc_note_runtime(queue, "cudaStreamQuery", status);
    NCCL(ring, queue, ncclCommGetAsyncError, ring->communicator, &state);
    note(ring, queue, "ncclAllReduce", state);
    return queue->failure != GLC_OK ? BROKEN : status == cudaErrorNotReady ? WAITING : 0;
}

/* A sum that one rank has dropped never ends on the others, so they do not block on the stream.
 * They compare notes until all are done, or else all give up together. */
static glc_code await(glc_ring **ring, glc_queue *queue, glc_peers *peers, glc_error *err)
{
    uint8_t news;
    do {
        news = look(*ring, queue);
        GLC_PASS(glc_unite(peers, &news, 1, err));
    } while (news == WAITING);
    if (!news)
        return GLC_OK;
    glc_ring_close(ring);
    GLC_PASS(glc_queue_status(queue, err));
    return glc_meet(peers, err); /* which fails, with the other rank's message */
}

glc_code glc_ring_sum(glc_ring **ring, glc_queue *queue, glc_peers *peers,
                      const glc_arithmetic *arithmetic, void *values, int64_t count, glc_error *err)
{
    *ring = *ring ? *ring : calloc(1, sizeof **ring);
    if (!*ring)
        return GLC_FAIL(err, GLC_NO_MEMORY, "out of memory");
    if (!(*ring)->communicator)
        GLC_PASS(join(*ring, queue, peers, err));
    GLC_PASS(glc_meet(peers, err));
    NCCL(*ring, queue, ncclAllReduce, values, values, (size_t)count,
         arithmetic == &glc_double ? ncclDouble : ncclFloat, ncclSum, (*ring)->communicator,
         queue->stream);
    return await(ring, queue, peers, err);
}

/* Aborting frees all that destroying would, and also works after a failure on any rank. */
void glc_ring_close(glc_ring **ring)
{
    if (*ring && (*ring)->communicator)
        (void)(*ring)->ncclCommAbort((*ring)->communicator);
    free(*ring);
    *ring = NULL;
}
