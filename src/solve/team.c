#include "solve/team.h"

glc_code glc_team_gather(glc_team *team, const glc_sparse *a, const glc_shape *shape, bool reduce,
                         const glc_options *options, glc_error *err)
{
    const int threads = (int)options->threads;
    const int count = 1 + (threads > GLC_MOST_ENGINES ? threads : GLC_MOST_ENGINES);
    glc_family_form *forms = GLC_NEW(&team->pool, glc_family_form, GLC_FORMS);
    glc_bench *benches = GLC_NEW(&team->pool, glc_bench, count);
    GLC_PASS(glc_pool_status(&team->pool, err));
    glc_form_open(&forms[GLC_PRESOLVED], a, shape, reduce);
    glc_form_open(&forms[GLC_WHOLE], a, shape, false);
    for (int i = 0; i < count; i++)
        benches[i] = glc_bench_for(forms, i < count - 1 ? 1 : threads);
    *team = (glc_team){
        team->pool, options, forms, benches, threads > 1 ? &benches[count - 1] : benches, count};
    return glc_form_need_presolved(&forms[GLC_PRESOLVED], err);
}

void glc_team_dismiss(glc_team *team)
{
    for (int i = 0; i < team->bench_count; i++)
        glc_bench_release(&team->benches[i]);
    for (int kind = 0; team->forms && kind < GLC_FORMS; kind++)
        glc_form_close(&team->forms[kind]);
    glc_pool_release(&team->pool);
    *team = (glc_team){0};
}
