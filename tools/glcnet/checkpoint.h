/* The files that `train` writes: its model, and beside that a checkpoint until it is done. */
#ifndef GLCNET_CHECKPOINT_H
#define GLCNET_CHECKPOINT_H

#include "dist/identity.h"
#include "io/hdf5/net_file.h"

/* Only the first rank touches the files. */
typedef struct checkpoint {
    glc_peers *peers;
    const char *output;
    const glc_provenance *record;
    const glc_model_file *init; /* whose families the model keeps; may have no path */
    const glc_sources *sources; /* which neither file may replace */
    int64_t steps;              /* of the whole run */
    char path[PATH_MAX], run[2 * sizeof(glc_identity) + 1];
} checkpoint;

/* Collective. Makes sure that the files can be written, and gives the trainee the state of any
 * checkpoint. One from another run is an error. */
glc_code checkpoint_open(checkpoint *c, glc_identity identity, glc_trainee *trainee,
                         glc_error *err);

glc_code checkpoint_save(const checkpoint *c, const glc_trainee *trainee, glc_error *err);

/* Writes the model, and then removes the checkpoint. */
glc_code checkpoint_finish(const checkpoint *c, const glc_trainee *trainee, glc_error *err);

#endif
