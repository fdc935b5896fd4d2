#include "solve/crew.h"

#include <math.h>
#include <stdlib.h>

#include "backend/plugin.h"

static void close_slots(glc_crew *crew)
{
    for (int i = 0; i < crew->open.engines; i++)
        if (crew->slots[i])
            crew->projector->backend->close(crew->slots[i]);
    free((void *)crew->slots);
    crew->slots = NULL;
    crew->open = (glc_spread){0};
}

void glc_crew_dismiss(glc_crew *crew)
{
    if (!crew->projector)
        return;
    glc_patrol_dismiss(&crew->patrol);
    close_slots(crew);
    crew->projector->backend->release(crew->projector);
    crew->projector = NULL;
}

static glc_spread spread_over(const glc_projector *projector, int64_t threads, int64_t count)
{
    int64_t engines = projector->engines ? projector->engines : threads;
    engines = engines < count ? engines : count;
    int64_t share = (count + engines - 1) / engines;
    return (glc_spread){(int)engines, share < projector->width ? (int)share : projector->width};
}

static glc_code open_slots(glc_crew *crew, glc_spread spread, glc_error *err)
{
    if (spread.engines <= crew->open.engines && spread.width <= crew->open.width)
        return GLC_OK;
    close_slots(crew);
    crew->slots = (glc_slots **)calloc((size_t)spread.engines, sizeof(glc_slots *));
    if (!crew->slots)
        return GLC_FAIL(err, GLC_NO_MEMORY, "out of memory");
    crew->open = spread;
    for (int i = 0; i < crew->open.engines; i++)
        GLC_PASS(crew->projector->backend->open(crew->projector, crew->open.width, &crew->slots[i],
                                                err));
    return GLC_OK;
}

static glc_code ready_on(glc_crew *crew, const glc_backend *backend, const glc_equations *equations,
                         const glc_options *options, int64_t count, glc_error *err)
{
    glc_code st = GLC_OK;
    if (!crew->projector || crew->projector->backend != backend) {
        glc_crew_dismiss(crew);
        GLC_TRY(backend->prepare(equations, options, &crew->projector, err));
    }
    crew->in_use = spread_over(crew->projector, options->threads, count);
    crew->threads = crew->in_use.engines;
    if (crew->projector->engines > 0 && options->threads > crew->threads)
        crew->threads = (int)options->threads;
    GLC_TRY(open_slots(crew, crew->in_use, err));
done:
    if (st != GLC_OK)
        glc_crew_dismiss(crew);
    return st;
}

static glc_code ready_on_gpu(glc_crew *crew, const glc_equations *equations,
                             const glc_options *options, int64_t count, glc_error *err)
{
    const glc_backend *cuda;
    GLC_PASS(glc_load_cuda_backend(&cuda, err));
    return ready_on(crew, cuda, equations, options, count, err);
}

/* Whether the CPU would need longer than a GPU takes to start, even if the instances prove easy.
 * Tiny ones never repay it: their time goes on checks, which stay on the host. */
static bool repays_a_gpu(const glc_equations *equations, const glc_options *options, int64_t count)
{
    const double least_work = 200, starting_work = 1e9;
    double work = glc_cpu_step_work(equations, options), threads = (double)options->threads;
    double few_steps =
        fmin(1 / sqrt(options->tolerance), options->method == GLC_METHOD_AUTO ? 400 : 2000);
    return work >= least_work && count >= 16 &&
           work * few_steps * (double)count > starting_work * threads;
}

glc_code glc_crew_ready(glc_crew *crew, const glc_equations *equations, const glc_options *options,
                        int64_t count, glc_error *note, glc_error *err)
{
    if (options->device == GLC_DEVICE_CUDA)
        return ready_on_gpu(crew, equations, options, count, err);
    if (options->device == GLC_DEVICE_AUTO && repays_a_gpu(equations, options, count) &&
        ready_on_gpu(crew, equations, options, count, note) == GLC_OK)
        return GLC_OK;
    return ready_on(crew, &glc_cpu_backend, equations, options, count, err);
}
