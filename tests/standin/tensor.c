/* The real kernels of networks. */
#include "backend/tensor/kernels.h"
#include "grid.h"

/* Like MAP, and the device must hold all `count` of them. */
#define MAP_REALS(pointer, count) \
    ((pointer) = (pointer) ? contents(device, pointer, sizeof(GLC_REAL) * (size_t)(count)) : NULL)

/* Threads would race on planes that are shifted views of each other. */
static void require_same_or_apart(void *const *written, int writes, void *const *others, int count,
                                  int64_t entries)
{
    const uintptr_t bytes = sizeof(GLC_REAL) * (uintptr_t)entries;
    for (int k = 0; k < writes; k++)
        for (int other = 0; written[k] && other < count; other++) {
            const uintptr_t gap = (uintptr_t)written[k] - (uintptr_t)others[other];
            REQUIRE(gap == 0 || (gap >= bytes && -gap >= bytes));
        }
}

static void map_glc_band_args(int device, glc_band_args *args)
{
    glc_map_args *map = &args->map;
    const glc_signature s = glc_signature_of(map->formula);
    const int64_t plane = map->nodes * map->lanes;
    require_same_or_apart(map->out, s.outs, map->in, s.planes, plane);
    require_same_or_apart(map->gradient, s.planes, map->gradient, s.planes, plane);
    for (int k = 0; k < s.planes + s.scalars; k++) {
        MAP_REALS(map->in[k], k < s.planes ? plane : map->lanes);
        MAP_REALS(map->gradient[k], k < s.planes ? plane : map->lanes);
    }
    for (int k = 0; k < s.outs + s.sums; k++)
        MAP_REALS(map->out[k], k < s.outs ? plane : map->lanes);
    MAP(args->partial);
}

static void map_glc_total_args(int device, glc_total_args *args)
{
    MAP_REALS(args->partial, (int64_t)args->count * args->bands * args->lanes);
    for (int k = 0; k < args->count; k++)
        MAP_REALS(args->to[k], args->lanes);
}

static void map_glc_send_args(int device, glc_send_args *args)
{
    MAP(args->matrix.start);
    MAP(args->matrix.index);
    MAP(args->matrix.value);
    MAP_REALS(args->in, args->planes * args->cols * args->lanes);
    MAP_REALS(args->out, args->planes * args->rows * args->lanes);
}

static void map_glc_stage_args(int device, glc_stage_args *args)
{
    MAP(args->place);
    MAP_REALS(args->reals, args->planes * args->nodes * args->lanes);
    args->doubles =
        contents(device, args->doubles, sizeof(double) * (size_t)(args->nodes * args->pitch));
}

#include "backend/tensor/kernels.cu" // NOLINT(bugprone-suspicious-include)
