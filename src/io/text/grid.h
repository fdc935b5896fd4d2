/* The reader of grid folders, which docs/families.md describes. */
#ifndef GLC_IO_TEXT_GRID_H
#define GLC_IO_TEXT_GRID_H

#include "lp/generate/generate.h"

enum { GLC_GRID_FILES = 3 };

/* The files that are read, in the pool. */
glc_code glc_grid_paths(glc_pool *pool, const char *folder, char *paths[GLC_GRID_FILES],
                        glc_error *err);

/* The grid's arrays belong to the pool. */
glc_code glc_grid_read(glc_pool *pool, const char *folder, glc_grid *grid, glc_error *err);

#endif
