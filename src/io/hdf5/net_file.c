#include "io/hdf5/net_file.h"

#include <stdio.h>
#include <string.h>

#include "io/hdf5/array.h"
#include "io/hdf5/attribute.h"
#include "io/hdf5/model_format.h"

enum { TEXT_SIZE = 160, MOST_HISTORY_ROWS = 1 << 20 };

/* The attributes of the design are the first settings of training, under the same names. */
static const glc_setting *const architecture = &glc_training_table[0];
static const glc_setting *const sizes[] = {&glc_training_table[1], &glc_training_table[2]};

/* Writing */

static glc_code save_vector(hid_t group, const char *name, const double *values, int64_t count,
                            glc_error *err)
{
    return glc_array_save(group, name, H5T_NATIVE_DOUBLE, glc_vector_shape(count), values, err);
}

glc_code glc_net_write(const glc_model_writer *writer, const glc_net *net, glc_error *err)
{
    GLC_H5_TURN;
    GLC_H5_LOCAL group = 0;
    const glc_training values = {.design = net->design};
    char name[TEXT_SIZE];
    GLC_PASS(glc_model_group_create(writer->file, GLC_NETWORK_GROUP, &group, err));
    glc_setting_format(architecture, &values, name, sizeof name);
    GLC_PASS(glc_attribute_write_fixed_text(group, architecture->name, name, err));
    for (int k = 0; k < 2; k++)
        GLC_PASS(glc_attribute_write(group, sizes[k]->name, H5T_NATIVE_INT64, 1,
                                     (const char *)&values + sizes[k]->offset, err));
    GLC_PASS(save_vector(group, "weights", net->weights, net->count, err));
    return glc_array_save(group, "history", H5T_NATIVE_DOUBLE,
                          glc_table_shape(net->history_rows, GLC_HISTORY_COLUMNS), net->history,
                          err);
}

glc_code glc_checkpoint_write(const glc_model_writer *writer, const glc_trainee *trainee,
                              const char *run, glc_error *err)
{
    GLC_H5_TURN;
    GLC_H5_LOCAL group = 0;
    GLC_PASS(glc_model_group_create(writer->file, GLC_CHECKPOINT_GROUP, &group, err));
    GLC_PASS(glc_attribute_write_fixed_text(group, "run", run, err));
    GLC_PASS(save_vector(group, "weights", trainee->weights, trainee->best.count, err));
    GLC_PASS(save_vector(group, "moments", trainee->moments, 2 * trainee->best.count, err));
    return save_vector(group, "running", trainee->running, GLC_RUNNING_SUMS, err);
}

/* Reading */

static glc_code read_finite(const glc_group *group, const char *name, double *values, int64_t count,
                            glc_error *err)
{
    GLC_LOCAL_ARRAY array = {0};
    GLC_PASS(glc_array_open(group, name, GLC_NUMBERS, &array, err));
    GLC_PASS(glc_array_expect(&array, glc_vector_shape(count), err));
    GLC_PASS(glc_array_read(&array, (glc_slab){0, count, 0, 1}, H5T_NATIVE_DOUBLE, values, err));
    for (int64_t k = 0; k < count; k++)
        if (!isfinite(values[k]))
            return GLC_FAIL(err, GLC_BAD_INPUT, "'%s'[%.0f] is %g, but must be finite", name,
                            (double)k, values[k]);
    return GLC_OK;
}

static glc_code read_design(hid_t group, glc_design *design, glc_error *err)
{
    glc_training values = {0};
    char text[TEXT_SIZE] = "";
    GLC_PASS(glc_attribute_text(group, architecture->name, text, sizeof text, err));
    GLC_PASS(glc_setting_parse(architecture, &values, text, err));
    for (int k = 0; k < 2; k++) {
        double size = NAN;
        GLC_PASS(glc_attribute_numbers(group, sizes[k]->name, 1, &size, err));
        snprintf(text, sizeof text, "%.17g", size);
        GLC_PASS(glc_setting_parse(sizes[k], &values, text, err));
    }
    *design = values.design;
    return GLC_OK;
}

static glc_code read_history(const glc_group *group, glc_net *net, glc_error *err)
{
    GLC_LOCAL_ARRAY array = {0};
    GLC_PASS(glc_array_open(group, "history", GLC_NUMBERS, &array, err));
    const glc_array_shape shape = array.shape;
    if (shape.rank != 2 || shape.cols != GLC_HISTORY_COLUMNS || shape.rows > MOST_HISTORY_ROWS)
        return GLC_WRONG_SHAPE(&array, err, "at most %d rows of %d", MOST_HISTORY_ROWS,
                               GLC_HISTORY_COLUMNS);
    net->history_rows = shape.rows;
    net->history = GLC_NEW(&net->pool, double, shape.rows *shape.cols);
    GLC_PASS(glc_pool_status(&net->pool, err));
    return glc_array_read(&array, (glc_slab){0, shape.rows, 0, shape.cols}, H5T_NATIVE_DOUBLE,
                          net->history, err);
}

static glc_code read_net(const glc_group *group, glc_net *net, glc_error *err)
{
    GLC_PASS(read_design(group->id, &net->design, err));
    net->count = glc_count_weights(net->design);
    net->weights = GLC_NEW(&net->pool, double, net->count);
    GLC_PASS(glc_pool_status(&net->pool, err));
    GLC_PASS(read_finite(group, "weights", net->weights, net->count, err));
    return read_history(group, net, err);
}

static glc_code open_group(glc_model_file *file, const char *name, hid_t *group, glc_error *err)
{
    GLC_PASS(glc_group_open(&(glc_group){file->handle, &file->sources}, name, group, err));
    return H5Iget_type(*group) == H5I_GROUP ? GLC_OK
                                            : GLC_FAIL(err, GLC_BAD_INPUT, "it must be a group");
}

glc_code glc_net_read(glc_model_file *file, glc_error *err)
{
    GLC_H5_TURN;
    GLC_H5_LOCAL group = 0;
    if (!glc_group_has(&(glc_group){file->handle, &file->sources}, GLC_NETWORK_GROUP))
        return GLC_OK;
    glc_code st = open_group(file, GLC_NETWORK_GROUP, &group, err);
    if (st == GLC_OK)
        st = read_net(&(glc_group){group, &file->sources}, &file->net, err);
    if (st != GLC_OK)
        glc_add_context(err, "'" GLC_NETWORK_GROUP "'");
    return st;
}

static glc_code read_state(glc_model_file *file, const char *run, int64_t most_steps,
                           glc_trainee *trainee, glc_error *err)
{
    GLC_H5_LOCAL id = 0;
    char stored[TEXT_SIZE] = "";
    const glc_net *net = &file->net;
    glc_net *best = &trainee->best;
    GLC_PASS(open_group(file, GLC_CHECKPOINT_GROUP, &id, err));
    GLC_PASS(glc_attribute_text(id, "run", stored, sizeof stored, err));
    if (strcmp(stored, run) != 0 || net->count != best->count)
        return GLC_FAIL(err, GLC_BAD_INPUT, "it is from a run with other inputs or options");
    const glc_group group = {id, &file->sources};
    GLC_PASS(read_finite(&group, "weights", trainee->weights, best->count, err));
    GLC_PASS(read_finite(&group, "moments", trainee->moments, 2 * best->count, err));
    GLC_PASS(read_finite(&group, "running", trainee->running, GLC_RUNNING_SUMS, err));
    const double steps = trainee->running[GLC_STEPS_DONE];
    if (steps < 1 || steps > (double)most_steps || steps != floor(steps) || net->history_rows < 1 ||
        net->history_rows > GLC_MOST_VALIDATIONS)
        return GLC_FAIL(err, GLC_BAD_INPUT, "its steps or its history cannot be those of this run");
    best->history_rows = net->history_rows;
    memcpy(best->weights, net->weights, sizeof(double) * (size_t)net->count);
    memcpy(best->history, net->history,
           sizeof(double) * GLC_HISTORY_COLUMNS * (size_t)net->history_rows);
    return GLC_OK;
}

glc_code glc_checkpoint_read(glc_model_file *file, const char *run, int64_t most_steps,
                             glc_trainee *trainee, glc_error *err)
{
    GLC_H5_TURN;
    const glc_code st = read_state(file, run, most_steps, trainee, err);
    if (st != GLC_OK)
        glc_add_context(err, "%s", file->path);
    return st;
}
