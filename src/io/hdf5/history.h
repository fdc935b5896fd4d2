/* How the network in a model file was trained. */
#ifndef GLC_IO_HDF5_HISTORY_H
#define GLC_IO_HDF5_HISTORY_H

#include "io/hdf5/annotations.h"
#include "io/hdf5/model_reader.h"

typedef struct glc_history {
    glc_annotation *network; /* the attributes of its group */
    int64_t count;
    double *rows; /* [count][3]: the step, the training loss and the validation loss */
} glc_history;

/* Into the file's pool. It is all 0 if there is no network. */
glc_code glc_history_read(glc_model_file *file, glc_history *history, glc_error *err);

#endif
