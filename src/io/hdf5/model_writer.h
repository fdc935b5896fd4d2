/* Writing model files. Messages do not name the file. */
#ifndef GLC_IO_HDF5_MODEL_WRITER_H
#define GLC_IO_HDF5_MODEL_WRITER_H

#include "io/hdf5/model_reader.h"
#include "io/record.h"

/* Starts as {0}. */
typedef struct glc_model_writer {
    const char *path;
    int64_t file, families;
} glc_model_writer;

/* Borrows the path. Finish the writer even if this fails. */
glc_code glc_model_writer_create(const char *path, const glc_provenance *record,
                                 glc_model_writer *writer, glc_error *err);

glc_code glc_model_group_create(int64_t parent, const char *name, int64_t *group, glc_error *err);

/* Makes the group that a family of this name is later written to. */
glc_code glc_model_writer_expect(const glc_model_writer *writer, const char *name, glc_error *err);

/* Copies from an older file whatever lies beside its families but a checkpoint, and each family
 * that is neither `superseded`, by its position, nor expected under the same name. `superseded` may
 * be NULL. */
glc_code glc_model_writer_inherit(const glc_model_writer *writer, const glc_model_file *older,
                                  const bool *superseded, glc_error *err);

/* Writes what the solver has learned. Threads may call it at once. */
glc_code glc_model_write(const glc_model_writer *writer, const char *name, glc_matrix_key key,
                         const glc_solver *solver, glc_error *err);

/* Takes the file from memory to the disk. Returns `written` instead if that is a failure. */
glc_code glc_model_writer_finish(glc_model_writer *writer, glc_code written, glc_error *err);

#endif
