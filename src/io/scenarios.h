/* A family with one instance for each row of a table of changes to a model. */
#ifndef GLC_IO_SCENARIOS_H
#define GLC_IO_SCENARIOS_H

#include "lp/family.h"

/* Replaces a family of one instance by that of the table's rows. The caller still destroys
 * `*family` if this fails. */
glc_code glc_scenarios_apply(const char *path, glc_family **family, glc_error *err);

#endif
