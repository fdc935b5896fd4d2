#include "solve/form.h"

void glc_form_open(glc_family_form *form, const glc_sparse *a, const glc_shape *shape, bool reduce)
{
    *form = (glc_family_form){.a = a, .shape = shape, .reduce = reduce};
    omp_init_lock(&form->lock);
}

void glc_form_close(glc_family_form *form)
{
    omp_destroy_lock(&form->lock);
    glc_pool_release(&form->pool);
}

static glc_code make_presolved(glc_family_form *form, glc_error *err)
{
    if (form->presolved)
        return GLC_OK;
    glc_presolved *made = GLC_NEW(&form->pool, glc_presolved, 1);
    GLC_PASS(glc_pool_status(&form->pool, err));
    GLC_PASS(glc_presolve(&form->pool, form->a, form->shape, form->reduce, made, err));
    form->presolved = made;
    return GLC_OK;
}

static glc_code make_newton(glc_family_form *form, glc_error *err)
{
    if (form->newton)
        return GLC_OK;
    glc_newton_plan *made = GLC_NEW(&form->pool, glc_newton_plan, 1);
    GLC_PASS(glc_pool_status(&form->pool, err));
    GLC_PASS(
        glc_newton_plan_init(&form->pool, &form->presolved->a, &form->presolved->shape, made, err));
    form->newton = made;
    return GLC_OK;
}

static glc_code make_simplex(glc_family_form *form, glc_error *err)
{
    if (form->simplex)
        return GLC_OK;
    const glc_simplex_family *made;
    GLC_PASS(glc_simplex_family_create(&form->pool, &form->presolved->a, &made, err));
    form->simplex = made;
    return GLC_OK;
}

static glc_code make_own(glc_family_form *form, glc_error *err)
{
    if (form->own)
        return GLC_OK;
    const glc_own_family *made;
    GLC_PASS(glc_own_family_create(&form->pool, &form->presolved->a, &made, err));
    form->own = made;
    return GLC_OK;
}

static glc_code alone(glc_code (*make)(glc_family_form *, glc_error *), glc_family_form *form,
                      glc_error *err)
{
    omp_set_lock(&form->lock);
    glc_code st = make(form, err);
    omp_unset_lock(&form->lock);
    return st;
}

glc_code glc_form_need_presolved(glc_family_form *form, glc_error *err)
{
    return alone(make_presolved, form, err);
}

glc_code glc_form_need_newton(glc_family_form *form, glc_error *err)
{
    return alone(make_newton, form, err);
}

glc_code glc_form_need_simplex(glc_family_form *form, glc_error *err)
{
    return alone(make_simplex, form, err);
}

glc_code glc_form_need_own(glc_family_form *form, glc_error *err)
{
    return alone(make_own, form, err);
}
