#include "solve/bench.h"

glc_bench glc_bench_for(glc_family_form *forms, int threads)
{
    return (glc_bench){.forms = forms, .threads = threads};
}

void glc_bench_release(glc_bench *bench)
{
    for (glc_tools *tools = bench->tools; tools < bench->tools + GLC_FORMS; tools++) {
        glc_simplex_destroy(tools->simplex);
        glc_pool_release(&tools->pool);
    }
    glc_pool_release(&bench->pool);
    *bench = glc_bench_for(bench->forms, bench->threads);
}

static glc_code furnish(glc_bench *bench, glc_error *err)
{
    const glc_sparse *a = bench->forms->a;
    bench->x = GLC_NEW(&bench->pool, double, a->cols);
    bench->y = GLC_NEW(&bench->pool, double, a->rows);
    bench->ray = GLC_NEW(&bench->pool, double, (int64_t)a->rows + a->cols);
    return glc_checker_init(&bench->pool, a, &bench->checker, err);
}

static glc_code make_tools(glc_tools *tools, glc_family_form *form, glc_error *err)
{
    GLC_PASS(glc_form_need_presolved(form, err));
    const glc_sparse *a = &form->presolved->a;
    tools->x = GLC_NEW(&tools->pool, double, a->cols);
    tools->y = GLC_NEW(&tools->pool, double, a->rows);
    tools->ray = GLC_NEW(&tools->pool, double, (int64_t)a->rows + a->cols);
    GLC_PASS(glc_pool_status(&tools->pool, err));
    GLC_PASS(glc_reduced_init(&tools->pool, form->presolved, &tools->reduced, err));
    tools->form = form;
    return GLC_OK;
}

glc_code glc_bench_tools(glc_bench *bench, glc_form_kind kind, glc_tools **tools, glc_error *err)
{
    *tools = &bench->tools[kind];
    GLC_PASS(bench->checker.a ? glc_pool_status(&bench->pool, err) : furnish(bench, err));
    return (*tools)->form ? GLC_OK : make_tools(*tools, &bench->forms[kind], err);
}

glc_code glc_tools_need_newton(glc_tools *tools, int threads, glc_error *err)
{
    if (tools->newton)
        return GLC_OK;
    GLC_PASS(glc_form_need_newton(tools->form, err));
    return glc_newton_create(&tools->pool, tools->form->newton, threads, &tools->newton, err);
}

glc_code glc_tools_need_simplex(glc_tools *tools, glc_error *err)
{
    if (tools->simplex)
        return GLC_OK;
    GLC_PASS(glc_form_need_simplex(tools->form, err));
    return glc_simplex_create(tools->form->simplex, &tools->simplex, err);
}

glc_code glc_tools_need_own_core(glc_tools *tools, glc_error *err)
{
    if (tools->own_core)
        return GLC_OK;
    GLC_PASS(glc_form_need_own(tools->form, err));
    return glc_own_core_create(&tools->pool, tools->form->own, &tools->own_core, err);
}
