/* The network in a model file, and the state of a training run that is not finished. */
#ifndef GLC_IO_HDF5_NET_FILE_H
#define GLC_IO_HDF5_NET_FILE_H

#include "gnn/trainer.h"
#include "io/hdf5/model_writer.h"

/* The part of glc_model_file_open that reads any network. */
glc_code glc_net_read(glc_model_file *file, glc_error *err);

/* Before glc_model_writer_inherit, so that it replaces any older network. */
glc_code glc_net_write(const glc_model_writer *writer, const glc_net *net, glc_error *err);

/* A checkpoint is a model file that also has the rest of the trainee, and names its run. */
glc_code glc_checkpoint_write(const glc_model_writer *writer, const glc_trainee *trainee,
                              const char *run, glc_error *err);

/* Replaces the state of a new trainee. It fails unless the file is of the same run. */
glc_code glc_checkpoint_read(glc_model_file *file, const char *run, int64_t most_steps,
                             glc_trainee *trainee, glc_error *err);

#endif
