/* The MPS reader. */
#ifndef GLC_IO_TEXT_MPS_H
#define GLC_IO_TEXT_MPS_H

#include "lp/family.h"

/* Reads a model in fixed or free form, gzipped or not, as a family of one instance. What the user
 * should know about how it was read, such as that integers were relaxed, goes to `note`, which is
 * otherwise left empty. */
glc_code glc_mps_read(const char *path, glc_family **family, glc_error *note, glc_error *err);

#endif
