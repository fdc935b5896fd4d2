/* Reading model files: a network at once, and each family when asked. Messages name the file. */
#ifndef GLC_IO_HDF5_MODEL_READER_H
#define GLC_IO_HDF5_MODEL_READER_H

#include "gnn/net.h"
#include "io/model_label.h"
#include "io/sources.h"
#include "solve/model.h"

/* Starts as {0}. */
typedef struct glc_model_file {
    const char *path;
    int64_t handle;
    int count;
    glc_model_label *label; /* of each family, by name */
    glc_net net;            /* {0} if it has none */
    glc_sources sources;    /* the file, and any that it links to */
    glc_pool pool;
} glc_model_file;

/* Borrows the path. Release the file even if this fails. */
glc_code glc_model_file_open(const char *path, glc_model_file *file, glc_error *err);
void glc_model_file_release(glc_model_file *file);

/* Fills a model that starts as {0}, and which the caller releases even on failure. Every length and
 * index in it then suits the label's matrix. Threads may call it at once. */
glc_code glc_model_read(glc_model_file *file, const glc_model_label *label, glc_family_model *model,
                        glc_error *err);

/* Reads a model into a solver that has the label's matrix. */
glc_code glc_model_load(glc_model_file *file, const glc_model_label *label, glc_solver *solver,
                        glc_error *err);

#endif
