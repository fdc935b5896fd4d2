#include "io/hdf5/history.h"

#include "io/hdf5/row_reader.h"

static glc_code read_history(glc_model_file *file, glc_history *history, glc_error *err)
{
    const glc_group root = {file->handle, &file->sources};
    GLC_H5_LOCAL id = 0;
    GLC_LOCAL_ARRAY array = {0};
    if (!glc_group_has(&root, "network"))
        return GLC_OK;
    GLC_PASS(glc_group_open(&root, "network", &id, err));
    GLC_PASS(glc_annotations_read(id, &file->pool, &history->network, err));
    GLC_PASS(glc_array_find(&(glc_group){id, &file->sources}, "history", GLC_NUMBERS, &array, err));
    if (!array.id)
        return GLC_OK;
    GLC_PASS(glc_array_expect(&array, glc_table_shape(array.shape.rows, 3), err));
    history->count = array.shape.rows;
    return glc_read_whole(&array, &file->pool, &history->rows, err);
}

glc_code glc_history_read(glc_model_file *file, glc_history *history, glc_error *err)
{
    GLC_H5_TURN;
    *history = (glc_history){0};
    const glc_code st = read_history(file, history, err);
    if (st != GLC_OK)
        glc_add_context(err, "%s", file->path);
    return st;
}
