#include "survey.h"

enum { BLOCK_INSTANCES = 1 << 14 };

/* A first pass finds the ranges, in which a second one counts. */
typedef struct pass {
    survey *survey;
    glc_stored stored;
    listed_family family;
    extent objectives, errors, work[KINDS_OF_WORK];
    int64_t position; /* among the instances of all families */
} pass;

typedef glc_code block_visitor(pass *p, const glc_stored_block *block, glc_error *err);

static listed_instance instance_in(const pass *p, const glc_stored_block *block, int64_t i)
{
    listed_instance found = {{p->stored.name, NULL, block->first + i},
                             stored_status(block, i),
                             block->field[GLC_FIELD_OBJECTIVE][i],
                             block->field[GLC_FIELD_ERROR][i],
                             {0}};
    for (int k = 0; k < KINDS_OF_WORK; k++)
        found.work[k] = block->field[GLC_FIELD_ITERATIONS + k][i];
    return found;
}

static double plotted_objective(const listed_instance *found)
{
    return found->status == GLC_OPTIMAL ? found->objective : NAN;
}

static double plotted_error(const listed_instance *found)
{
    return found->status == GLC_OPTIMAL || found->status == GLC_UNPROVEN ? found->error : NAN;
}

static glc_code name_instance(const pass *p, item *instance, glc_error *err)
{
    if (instance->family != p->stored.name)
        return GLC_OK;
    return glc_stored_name(&p->stored, "names", instance->index, &p->survey->rows.pool,
                           &instance->name, err);
}

static glc_code list_instance(const pass *p, instance_list *list, const listed_instance *found,
                              glc_error *err)
{
    if (list->count == MOST_LISTED)
        return GLC_OK;
    list->entry[list->count] = *found;
    return name_instance(p, &list->entry[list->count++].instance, err);
}

static glc_code measure_block(pass *p, const glc_stored_block *block, glc_error *err)
{
    survey *s = p->survey;
    tally_stored(&p->family.totals, block);
    for (int64_t i = 0; i < block->count; i++) {
        const listed_instance found = instance_in(p, block, i);
        const double objective = plotted_objective(&found);
        if (objective < p->objectives.low)
            s->lowest = found;
        if (objective > p->objectives.high)
            s->highest = found;
        widen(&p->objectives, objective);
        widen(&p->family.objectives, objective);
        widen(&p->errors, plotted_error(&found));
        for (int k = 0; k < KINDS_OF_WORK; k++)
            widen(&p->work[k], found.work[k]);
        GLC_PASS(list_instance(p, &s->first, &found, err));
        if (found.status < GLC_OPTIMAL || found.status >= GLC_UNPROVEN)
            GLC_PASS(list_instance(p, &s->without_proof, &found, err));
    }
    return GLC_OK;
}

static glc_code count_block(pass *p, const glc_stored_block *block, glc_error *err)
{
    (void)err;
    survey *s = p->survey;
    for (int64_t i = 0; i < block->count; i++) {
        const listed_instance found = instance_in(p, block, i);
        add_to_histogram(&s->objectives, plotted_objective(&found));
        add_to_spans(&s->objectives_in_order, p->position++, plotted_objective(&found));
        add_to_histogram(&s->errors, plotted_error(&found));
        for (int k = 0; k < KINDS_OF_WORK; k++)
            add_to_histogram(&s->work[k], found.work[k]);
    }
    return GLC_OK;
}

static glc_code visit_family(pass *p, const glc_results_file *file, int k, block_visitor *visit,
                             glc_error *err)
{
    glc_code st = GLC_OK;
    glc_stored_block block = {0};
    glc_stored_close(&p->stored);
    GLC_TRY(glc_stored_open(file, file->name[k], &p->stored, err));
    for (int64_t first = 0; first < p->stored.count; first += BLOCK_INSTANCES) {
        GLC_TRY(glc_stored_read(&p->stored, first, BLOCK_INSTANCES, &block, err));
        GLC_TRY(visit(p, &block, err));
    }
done:
    glc_pool_release(&block.pool);
    return st;
}

static glc_code measure_family(pass *p, const glc_results_file *file, int k, glc_error *err)
{
    survey *s = p->survey;
    p->family = (listed_family){file->name[k], EMPTY_TALLY, NO_EXTENT};
    GLC_PASS(visit_family(p, file, k, measure_block, err));
    tally_merge(&s->totals, &p->family.totals);
    if (k < MOST_LISTED)
        s->family[k] = p->family;
    GLC_PASS(name_instance(p, &s->lowest.instance, err));
    GLC_PASS(name_instance(p, &s->highest.instance, err));
    return survey_rows(&s->rows, &p->stored, err);
}

static void prepare_plots(pass *p, double tolerance)
{
    survey *s = p->survey;
    widen(&p->errors, tolerance);
    s->objectives = new_histogram(LINEAR, p->objectives);
    s->errors = new_histogram(LOGARITHMIC, p->errors);
    for (int k = 0; k < KINDS_OF_WORK; k++)
        s->work[k] = new_histogram(WHOLE, p->work[k]);
    init_spans(&s->objectives_in_order, s->totals.instances);
}

glc_code survey_results(const glc_results_file *file, survey *s, glc_error *err)
{
    glc_code st = GLC_OK;
    pass p = {.survey = s, .objectives = NO_EXTENT, .errors = NO_EXTENT};
    for (int k = 0; k < KINDS_OF_WORK; k++)
        p.work[k] = NO_EXTENT;
    s->families = file->count;
    s->totals = EMPTY_TALLY;
    for (int k = 0; k < file->count; k++)
        GLC_TRY(measure_family(&p, file, k, err));
    prepare_plots(&p, file->tolerance);
    for (int k = 0; k < file->count; k++)
        GLC_TRY(visit_family(&p, file, k, count_block, err));
done:
    glc_stored_close(&p.stored);
    return st;
}
