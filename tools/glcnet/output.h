/* The program's outputs, and what a signal does to them. */
#ifndef GLCNET_OUTPUT_H
#define GLCNET_OUTPUT_H

#include "base/peers.h"
#include "io/replacement.h"

/* Set once a signal, or anything else, has asked `solve` to stop. */
extern glc_stop stop_asked;

/* While they are held, signals that may ask for a stop wait, until it is known what they do. */
void hold_stop_signals(bool holds);

/* For an output in HDF5. Fails if its name promises a table, a model or gzip. `path` may be NULL.
 */
glc_code check_hdf5_name(const char *path, glc_error *err);

/* Makes the main output one that a store writes, and those signals ask for a stop. */
glc_replacement *output_in_store(const char *path);

/* Starts the program's main output, and gives the name of a draft in the same folder to write it
 * to. Fails if `path` is one of the sources, is no regular file or cannot be written. A signal
 * that ends the program removes the draft. */
glc_code output_begin(const char *path, const glc_sources *sources, const char **draft,
                      glc_error *err);

/* Publishes the draft if `written` is GLC_OK, and otherwise removes it and returns `written`.
 * Does nothing more if no output was begun. */
glc_code output_end(glc_code written, glc_error *err);

/* Puts "cannot write PATH" before the message of a writer that failed, and returns its code:
 *
 *     GLC_TRY(output_begin(path, &inputs.sources, &draft, err));
 *     st = output_end(output_blame(glc_batch_write(draft, family, &record, err), err), err); */
glc_code output_blame(glc_code written, glc_error *err);

/* Starts a model file as well, which may not be the main output. Pass `file` to
 * glc_replacement_end even if this fails. */
glc_code output_begin_model(const char *path, const glc_sources *sources, glc_replacement **file,
                            glc_error *err);

#endif
