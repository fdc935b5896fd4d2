#include "solve/pooling.h"

#include <string.h>

#include "lp/ray.h"

int glc_sharers(const glc_peers *peers, int solves)
{
    const int least_each = 24;
    return (int)glc_clip(floor((double)solves / least_each), 1, peers->size);
}

static glc_code pool_rays(glc_peers *peers, int sharers, glc_pool *pool, int64_t length,
                          glc_simplex_plan *plan, glc_error *err)
{
    const size_t size = sizeof(double) * (size_t)length;
    int32_t offered[GLC_MOST_SAMPLES] = {0}, total = 0, kept = 0;
    if (peers->rank < sharers)
        offered[peers->rank] = plan->rays;
    GLC_PASS(glc_unite(peers, offered, sizeof offered, err));
    for (int r = 0; r < sharers; r++)
        total += offered[r];
    double *rays = GLC_NEW(pool, double, total *length);
    GLC_PASS(glc_pool_status(pool, err));
    for (int r = 0; r < sharers; r++) {
        double *ray = rays + kept * length;
        if (r == peers->rank)
            memcpy(ray, plan->ray, size * (size_t)offered[r]);
        GLC_PASS(glc_broadcast(peers, ray, offered[r] * (int64_t)size, r, err));
        for (int32_t k = 0; k < offered[r]; k++, ray += length)
            if (!glc_ray_is_among(ray, length, rays, kept))
                memmove(rays + length * kept++, ray, size);
    }
    plan->ray = rays;
    plan->rays = kept;
    return GLC_OK;
}

glc_code glc_pool_plans(glc_peers *peers, int sharers, glc_lesson *lesson, glc_simplex_plan *plan,
                        glc_core_plan *core, glc_error *err)
{
    const int64_t variables = (int64_t)lesson->rows + lesson->cols;
    if (peers->size == 1)
        return GLC_OK;
    if (peers->rank >= sharers) /* having seen no sample, it could rule out no column */
        memset(plan->role, 0, (size_t)variables);
    GLC_PASS(glc_broadcast(peers, plan->status, variables, 0, err));
    GLC_PASS(glc_broadcast(peers, &plan->strategy, sizeof plan->strategy, 0, err));
    GLC_PASS(glc_unite(peers, plan->role, variables, err));
    GLC_PASS(glc_broadcast(peers, core->status, variables, 0, err));
    GLC_PASS(glc_unite(peers, core->in_core, variables, err));
    return pool_rays(peers, sharers, &lesson->pool, variables, plan, err);
}
