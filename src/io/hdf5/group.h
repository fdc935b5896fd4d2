/* Groups that are being read. */
#ifndef GLC_IO_HDF5_GROUP_H
#define GLC_IO_HDF5_GROUP_H

#include "io/hdf5/library.h"
#include "io/sources.h"

typedef struct glc_group {
    hid_t id;
    glc_sources *sources; /* takes each further file that a member leads to */
} glc_group;

bool glc_group_has(const glc_group *group, const char *name);

/* Opens a member of any kind. Closing it is up to the caller. */
glc_code glc_group_open(const glc_group *group, const char *name, hid_t *member, glc_error *err);

/* H5I_GROUP, H5I_DATASET, or H5I_BADID if the path leads nowhere. */
H5I_type_t glc_group_kind_of(const glc_group *group, const char *path);

/* The names of the members, in alphabetical order. */
typedef struct glc_members {
    int count;
    char **name;
} glc_members;

glc_code glc_group_list(const glc_group *group, glc_pool *pool, glc_members *members,
                        glc_error *err);

/* Refuses a member that is not in `known`, which ends with NULL, unless it starts with '_'. */
glc_code glc_group_allow_only(const glc_group *group, const char *const *known, glc_error *err);

/* Finds the file that `parent` refers to as `name`, looking where HDF5 does, in its order. `path`
 * is [PATH_MAX]. */
bool glc_find_linked_file(const char *parent, const char *name, char *path);

#endif
