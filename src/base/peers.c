#include "base/peers.h"

struct outcome {
    glc_code code;
    int rank;
};

static int gravity(glc_code code)
{
    return (code != GLC_OK) + (code != GLC_OK && code != GLC_STOPPED);
}

static void keep_gravest(void *into, const void *from)
{
    struct outcome *kept = into;
    const struct outcome *other = from;
    const int order = gravity(other->code) - gravity(kept->code);
    if (order > 0 || (order == 0 && other->rank < kept->rank))
        *kept = *other;
}

glc_code glc_agree(glc_peers *peers, glc_code own, glc_error *err)
{
    if (peers->size == 1)
        return own;
    if (peers->failure == GLC_OK) {
        struct outcome outcome = {own, peers->rank};
        peers->combine(&outcome, 1, sizeof outcome, keep_gravest);
        peers->failure = outcome.code;
        if (outcome.code == GLC_OK)
            return GLC_OK;
        if (outcome.rank == peers->rank)
            peers->cause = *err;
        peers->broadcast(&peers->cause, sizeof peers->cause, outcome.rank);
        if (outcome.rank > 0)
            glc_add_context(&peers->cause, "rank %d", outcome.rank);
    }
    *err = peers->cause;
    return peers->failure;
}

glc_code glc_meet(glc_peers *peers, glc_error *err)
{
    return glc_agree(peers, GLC_OK, err);
}

glc_code glc_combine(glc_peers *peers, void *items, int64_t count, size_t size, glc_merge *merge,
                     glc_error *err)
{
    GLC_PASS(glc_meet(peers, err));
    if (peers->size > 1)
        peers->combine(items, count, size, merge);
    return GLC_OK;
}

static void unite_byte(void *into, const void *from)
{
    *(uint8_t *)into |= *(const uint8_t *)from;
}

glc_code glc_unite(glc_peers *peers, void *bytes, int64_t size, glc_error *err)
{
    return glc_combine(peers, bytes, size, 1, unite_byte, err);
}

glc_code glc_broadcast(glc_peers *peers, void *bytes, int64_t size, int root, glc_error *err)
{
    GLC_PASS(glc_meet(peers, err));
    if (peers->size > 1)
        peers->broadcast(bytes, size, root);
    return GLC_OK;
}

glc_code glc_conclude(glc_peers *peers, glc_code own, glc_error *err)
{
    const glc_code st = glc_agree(peers, own, err);
    peers->failure = GLC_OK;
    return st;
}
