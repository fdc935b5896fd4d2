/* What every generator promises its readers. tests/cli/test_generate.py has the definitions. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lp/generate/generate.h"

enum { DENSE, TRANSPORT, ASSIGNMENT, MULTICOMMODITY, DISPATCH, PERTURB, KINDS };

static glc_code generate(int kind, glc_series series, glc_family **family)
{
    static glc_bus buses[] = {{"a", 0, true}, {"b", 30, false}, {"c", -5, false}};
    static glc_plant plants[] = {{0, 0, 100, 20}};
    static glc_branch branches[] = {{0, 1, 0.1, 50}, {1, 2, 0.2, INFINITY}};
    const glc_grid grid = {3, 1, 2, buses, plants, branches};
    switch (kind) {
    case DENSE:
        return glc_generate_dense(37, 3, 4, series, family, NULL);
    case TRANSPORT:
        return glc_generate_transport(3, 4, series, family, NULL);
    case ASSIGNMENT:
        return glc_generate_assignment(4, 3, series, family, NULL);
    case MULTICOMMODITY:
        return glc_generate_multicommodity(2, 3, 2, series, family, NULL);
    default:
        return glc_generate_dispatch(&grid, (glc_loading){0.8, 1, 0.1}, series, family, NULL);
    }
}

static glc_family *make(int kind, glc_series series)
{
    glc_family *family, *model;
    if (kind != PERTURB) {
        assert_int_equal(generate(kind, series, &family), GLC_OK);
        return family;
    }
    assert_int_equal(generate(DISPATCH, (glc_series){.count = 1}, &model), GLC_OK);
    assert_int_equal(glc_generate_perturb(model, series, &family, NULL), GLC_OK);
    glc_family_destroy(model);
    return family;
}

static const double *values(const glc_block *block, glc_part part, int64_t i)
{
    return block->part[part].values + i * block->part[part].stride;
}

static void varying_lists_exactly_the_entries_that_differ(void **state)
{
    (void)state;
    for (int kind = 0; kind < KINDS; kind++) {
        glc_family *family = make(kind, (glc_series){7, 0, 2});
        glc_block block = {0};
        assert_int_equal(glc_family_read(family, 0, 2, &block, NULL), GLC_OK);
        for (glc_part part = 0; part < GLC_PARTS; part++) {
            glc_varying varying = family->varying[part];
            int32_t found = 0;
            for (int32_t i = 0; i < glc_part_length(part, &family->a); i++) {
                if (values(&block, part, 0)[i] == values(&block, part, 1)[i])
                    continue;
                assert_true(found < varying.count);
                assert_int_equal(varying.index ? varying.index[found] : found, i);
                found++;
            }
            assert_int_equal(found, varying.count);
        }
        glc_pool_release(&block.pool);
        glc_family_destroy(family);
    }
}

static void an_instance_depends_only_on_the_seed_and_its_index(void **state)
{
    (void)state;
    for (int kind = 0; kind < KINDS; kind++) {
        glc_family *all = make(kind, (glc_series){7, 0, 6}),
                   *late = make(kind, (glc_series){7, 3, 9});
        glc_block many = {0}, one = {0};
        assert_int_equal(glc_family_read(all, 0, 6, &many, NULL), GLC_OK);
        assert_int_equal(glc_family_read(late, 2, 1, &one, NULL), GLC_OK);
        assert_memory_equal(all->a.value, late->a.value, glc_nonzeros(&all->a) * sizeof(double));
        for (glc_part part = 0; part < GLC_PARTS; part++)
            assert_memory_equal(values(&many, part, 5), values(&one, part, 0),
                                glc_part_length(part, &all->a) * sizeof(double));
        glc_pool_release(&many.pool);
        glc_pool_release(&one.pool);
        glc_family_destroy(all);
        glc_family_destroy(late);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(varying_lists_exactly_the_entries_that_differ),
        cmocka_unit_test(an_instance_depends_only_on_the_seed_and_its_index)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
