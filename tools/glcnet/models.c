#include "models.h"

#include "io/catalogue.h"
#include "output.h"

static glc_matrix_key key_of(const glc_input *input)
{
    return glc_key_of(&input->family->a, input->family->has_own_values);
}

static const glc_model_label *label_for(const models *m, const glc_input *input)
{
    if (!m->load_path)
        return NULL;
    const glc_model_label wanted = {input->name, key_of(input), input->family->sense};
    return glc_best_label(m->file.label, m->file.count, &wanted);
}

glc_code models_open(models *m, glc_error *err)
{
    if (!m->load_path)
        return GLC_OK;
    GLC_PASS(glc_model_file_open(m->load_path, &m->file, err));
    m->used = GLC_NEW(&m->file.pool, bool, m->file.count);
    return glc_pool_status(&m->file.pool, err);
}

glc_code models_vet(models *m, const glc_input *input, const char **name, glc_error *err)
{
    const glc_model_label *label = label_for(m, input);
    *name = label ? label->name : NULL;
    if (!label)
        return GLC_OK;
#pragma omp atomic write
    m->used[label - m->file.label] = true;
    glc_family_model model = {0};
    const glc_code st = glc_model_read(&m->file, label, &model, err);
    glc_family_model_release(&model);
    return st;
}

glc_code models_check_use(const models *m, glc_input *example, bool is_alone, glc_error *err)
{
    bool is_used = !m->load_path || m->file.net.count > 0;
    for (int k = 0; k < m->file.count; k++)
        is_used |= m->used[k];
    if (is_used)
        return GLC_OK;
    GLC_PASS(glc_catalogue_reopen(example, err));
    glc_describe_mismatch(m->file.label, m->file.count, key_of(example), err);
    glc_add_context(err, "%s holds nothing for the matrix of %s%s", m->load_path, example->name,
                    is_alone ? "" : ", nor for that of any other family");
    return GLC_BAD_INPUT;
}

static glc_code lay_out(models *m, const glc_inputs *inputs, const glc_provenance *record,
                        glc_error *err)
{
    GLC_PASS(glc_model_writer_create(m->output->draft, record, &m->writer, err));
    for (const glc_input *input = inputs->first; input; input = input->next)
        GLC_PASS(glc_model_writer_expect(&m->writer, input->name, err));
    return m->load_path ? glc_model_writer_inherit(&m->writer, &m->file, m->used, err) : GLC_OK;
}

glc_code models_begin_saving(models *m, const glc_inputs *inputs, const glc_sources *sources,
                             const glc_provenance *record, glc_error *err)
{
    if (!m->save_path)
        return GLC_OK;
    GLC_PASS(glc_inputs_check_names(inputs, err));
    GLC_PASS(output_begin_model(m->save_path, sources, &m->output, err));
    return glc_replacement_blame(m->output, lay_out(m, inputs, record, err), err);
}

glc_code models_load(models *m, const glc_input *input, glc_solver *solver, glc_error *err)
{
    const glc_model_label *label = label_for(m, input);
    glc_net net = {0};
    const glc_code st = m->file.net.count > 0 ? glc_net_copy(&m->file.net, &net, err) : GLC_OK;
    glc_solver_take_net(solver, &net);
    return st == GLC_OK && label ? glc_model_load(&m->file, label, solver, err) : st;
}

glc_code models_save(const models *m, const glc_input *input, const glc_solver *solver,
                     glc_error *err)
{
    if (!m->save_path)
        return GLC_OK;
    const glc_code st = glc_model_write(&m->writer, input->name, key_of(input), solver, err);
    return glc_replacement_blame(m->output, st, err);
}

glc_code models_end_saving(models *m, glc_code solved, glc_error *err)
{
    if (!m->output)
        return solved;
    glc_code st = glc_model_writer_finish(&m->writer, solved, err);
    if (solved == GLC_OK)
        st = glc_replacement_blame(m->output, st, err);
    return glc_replacement_end(m->output, st, err);
}

void models_release(models *m)
{
    glc_model_file_release(&m->file);
}
