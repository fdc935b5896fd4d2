#include "solve/lesson.h"

#include <string.h>

#include "solve/finish.h"

void glc_lesson_release(glc_lesson *lesson)
{
    glc_pool_release(&lesson->pool);
    *lesson = (glc_lesson){0};
}

bool glc_lesson_fits(const glc_lesson *lesson, const glc_presolved *presolved)
{
    const glc_sparse *a = &presolved->a;
    return lesson->sorter.regimes > 0 && lesson->rows == a->rows && lesson->cols == a->cols &&
           !memcmp(lesson->row_source, presolved->row_source, sizeof(int32_t) * (size_t)a->rows) &&
           !memcmp(lesson->col_source, presolved->col_source, sizeof(int32_t) * (size_t)a->cols);
}

static int32_t count_members(const glc_core_plan *plan, const glc_sparse *a)
{
    int32_t members = 0;
    for (int32_t v = 0; v < a->cols + a->rows; v++)
        members += plan->in_core[v] != 0;
    return members;
}

glc_code glc_path_init(glc_pool *pool, const glc_regime *regime, glc_bench *bench, glc_path *path,
                       glc_error *err)
{
    glc_tools *tools;
    *path = (glc_path){0};
    GLC_PASS(glc_bench_tools(bench, GLC_PRESOLVED, &tools, err));
    GLC_PASS(glc_tools_need_simplex(tools, err));
    GLC_PASS(glc_simplex_start_create(pool, tools->simplex, &regime->plan, &path->start, err));
    const glc_sparse *a = &tools->form->presolved->a;
    const double *zeros = bench->checker.zeros;
    const glc_instance typical = {regime->cost, zeros, zeros, zeros, zeros, .sense = GLC_MINIMISE};
    if (regime->cost)
        GLC_PASS(glc_learned_family_create(pool, a, &regime->core, &typical, &path->core, err));
    path->core_size =
        path->core ? count_members(&regime->core, a) : glc_simplex_core_size(path->start);
    return GLC_OK;
}

/* One thread's copies of the cores, each made when first needed. */
struct glc_core_rack {
    glc_pool pool;
    glc_learned_core *core[GLC_MOST_REGIMES];
};

glc_code glc_guide_ready(glc_guide *guide, const glc_lesson *lesson, const glc_team *team,
                         glc_error *err)
{
    glc_guide_release(guide);
    guide->team = team;
    guide->racks = GLC_NEW(&guide->pool, struct glc_core_rack, team->bench_count);
    GLC_PASS(glc_pool_status(&guide->pool, err));
    for (int r = 0; r < lesson->sorter.regimes; r++)
        GLC_PASS(
            glc_path_init(&guide->pool, &lesson->regime[r], team->shared, &guide->path[r], err));
    guide->lesson = lesson;
    return GLC_OK;
}

void glc_guide_release(glc_guide *guide)
{
    for (int i = 0; guide->racks && i < guide->team->bench_count; i++)
        glc_pool_release(&guide->racks[i].pool);
    glc_pool_release(&guide->pool);
    *guide = (glc_guide){0};
}

static glc_code run_core(const glc_guide *guide, int regime, glc_case *c, double work, bool *fitted,
                         glc_error *err)
{
    struct glc_core_rack *rack = &guide->racks[c->bench - guide->team->benches];
    if (!rack->core[regime])
        GLC_PASS(glc_learned_core_create(&rack->pool, guide->path[regime].core, &rack->core[regime],
                                         err));
    const glc_core_result result =
        glc_learned_core_solve(rack->core[regime], &c->lp, (int64_t)work, c->tools->x, c->tools->y);
    GLC_PASS(glc_offer_core(c, result, err));
    *fitted = glc_case_is_closed(c) && !result.has_grown;
    return GLC_OK;
}

glc_code glc_guide_case(const glc_guide *guide, glc_case *c, double work, bool *fitted,
                        glc_error *err)
{
    const int regime = glc_nearest_regime(&guide->lesson->sorter, &c->ticket.lp);
    const glc_path *path = &guide->path[regime];
    if (path->core && !c->lp.a_values)
        GLC_PASS(run_core(guide, regime, c, work, fitted, err));
    if (!glc_case_goes_on(c))
        return GLC_OK;
    GLC_PASS(glc_pivot_from_start(c, path->start, work, err));
    *fitted =
        !path->core && glc_case_is_closed(c) && !glc_simplex_spent(c->tools->simplex).left_core;
    return GLC_OK;
}
