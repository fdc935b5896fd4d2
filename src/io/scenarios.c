#include "io/scenarios.h"

#include <stdlib.h>

#include "io/text/scenario_table.h"

struct scenarios {
    glc_family family;
    glc_family *model;
    glc_block base; /* the model's one instance */
    glc_scenario_table table;
};

static glc_code repeat_varying_parts(const struct scenarios *s, glc_block *block,
                                     double *part[GLC_PARTS], glc_error *err)
{
    for (glc_part p = 0; p < GLC_PARTS; p++) {
        const int64_t length = glc_part_length(p, &s->family.a);
        const double *base = s->base.part[p].values;
        block->part[p] = (glc_vector){base, 0};
        if (s->family.varying[p].count == 0)
            continue;
        part[p] = GLC_NEW(&block->pool, double, block->count *length);
        GLC_PASS(glc_pool_status(&block->pool, err));
        for (int64_t i = 0; i < block->count; i++)
            memcpy(part[p] + i * length, base, sizeof *base * (size_t)length);
        block->part[p] = (glc_vector){part[p], length};
    }
    block->a_values = (glc_vector){s->base.a_values.values, 0};
    return GLC_OK;
}

static glc_code read_block(glc_family *family, glc_block *block, glc_error *err)
{
    struct scenarios *s = (struct scenarios *)family;
    const glc_scenario_header *header = &s->table.header;
    double *part[GLC_PARTS] = {0};
    double *cell = GLC_NEW(&block->pool, double, block->count * s->table.width);
    GLC_PASS(glc_pool_status(&block->pool, err));
    GLC_PASS(glc_scenario_table_rows(&s->table, block->first, block->count, cell, err));
    GLC_PASS(repeat_varying_parts(s, block, part, err));
    for (int64_t i = 0; i < block->count; i++)
        for (const glc_heading *h = header->heading; h < header->heading + header->count; h++) {
            const double value = h->use == GLC_VALUES ? *cell++ : NAN;
            for (glc_part p = h->first; !isnan(value) && p <= h->last; p++)
                part[p][i * block->part[p].stride + h->index] = value;
        }
    return GLC_OK;
}

static void destroy(glc_family *family)
{
    struct scenarios *s = (struct scenarios *)family;
    glc_scenario_table_release(&s->table);
    glc_pool_release(&s->base.pool);
    glc_family_destroy(s->model);
    free(s);
}

static glc_code list_varying(struct scenarios *s, glc_part part, glc_error *err)
{
    const glc_scenario_header *header = &s->table.header;
    int32_t *index = GLC_NEW(&s->table.pool, int32_t, s->table.width), count = 0;
    GLC_PASS(glc_pool_status(&s->table.pool, err));
    for (const glc_heading *h = header->heading; h < header->heading + header->count; h++)
        if (h->use == GLC_VALUES && h->first <= part && part <= h->last)
            index[count++] = h->index;
    s->family.varying[part] = (glc_varying){count, count > 0 ? index : NULL};
    return GLC_OK;
}

glc_code glc_scenarios_apply(const char *path, glc_family **family, glc_error *err)
{
    struct scenarios *s = malloc(sizeof *s);
    if (!s)
        return GLC_FAIL(err, GLC_NO_MEMORY, "out of memory");
    *s = (struct scenarios){.family = **family, .model = *family};
    s->family.read = read_block;
    s->family.destroy = destroy;
    *family = &s->family;
    GLC_PASS(glc_family_read(s->model, 0, 1, &s->base, err));
    GLC_PASS(glc_scenario_header_init(&s->table.header, s->model,
                                      glc_block_instance(s->model, &s->base, 0), err));
    GLC_PASS(glc_scenario_table_read(path, &s->table, err));
    s->family.count = s->table.count;
    s->family.instance_names = s->table.labels;
    for (glc_part p = 0; p < GLC_PARTS; p++)
        GLC_PASS(list_varying(s, p, err));
    return GLC_OK;
}
