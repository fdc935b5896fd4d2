/* Opening a results file: what its root records, and which families it holds. */
#ifndef GLC_IO_HDF5_RESULTS_FILE_H
#define GLC_IO_HDF5_RESULTS_FILE_H

#include "io/hdf5/annotations.h"

/* Starts as {0}. */
typedef struct glc_results_file {
    const char *path; /* borrowed */
    double tolerance; /* as recorded; NaN if it was not */
    char version[32]; /* of the program that wrote it */
    glc_annotation *annotations;
    int count;
    char **name; /* of each family's group, in alphabetical order; "" for the root */
    int64_t handle;
    glc_pool pool;
} glc_results_file;

/* Release the file even if this fails. */
glc_code glc_results_file_open(const char *path, glc_results_file *file, glc_error *err);
void glc_results_file_release(glc_results_file *file);

#define GLC_NO_SUCH_FAMILY \
    "--family: there is no family '%s', but there is '%s'; 'glcnet info' lists them"

/* Forgets all families but the one that --family names, unless that is NULL. */
glc_code glc_results_file_narrow(glc_results_file *file, const char *family, glc_error *err);

#endif
