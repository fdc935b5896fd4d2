#include "io/hdf5/group.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool exists_beside(const char *sibling, const char *name, char *path)
{
    int folder_length = (int)(basename(sibling) - sibling);
    return snprintf(path, PATH_MAX, "%.*s%s", folder_length, sibling, name) < PATH_MAX &&
           access(path, F_OK) == 0;
}

bool glc_find_linked_file(const char *parent, const char *name, char *path)
{
    char real_parent[PATH_MAX];
    if (name[0] == '/') {
        if (exists_beside("", name, path))
            return true;
        name = basename(name);
    }
    return exists_beside(parent, name, path) || exists_beside("", name, path) ||
           (realpath(parent, real_parent) && exists_beside(real_parent, name, path));
}

struct journey {
    glc_sources *sources;
    glc_code st;
    glc_error *err;
};

static herr_t note_linked_file(const char *parent, const char *group, const char *file,
                               const char *object, unsigned *flags, hid_t access, void *context)
{
    (void)group, (void)object, (void)flags, (void)access;
    struct journey *journey = context;
    char path[PATH_MAX];
    bool found = glc_find_linked_file(parent, file, path);
    journey->st = glc_sources_add(journey->sources, found ? path : file, journey->err);
    return journey->st == GLC_OK ? 0 : -1;
}

bool glc_group_has(const glc_group *group, const char *name)
{
    /* A failure counts as yes, so that opening the member reports it. */
    return H5Lexists(group->id, name, H5P_DEFAULT) != 0;
}

glc_code glc_group_open(const glc_group *group, const char *name, hid_t *member, glc_error *err)
{
    if (!glc_group_has(group, name))
        return GLC_FAIL(err, GLC_BAD_INPUT, "'%s' is missing", name);
    struct journey journey = {group->sources, GLC_OK, err};
    GLC_H5_LOCAL access = H5Pcreate(H5P_LINK_ACCESS);
    H5Pset_elink_cb(access, note_linked_file, &journey);
    *member = H5Oopen(group->id, name, access);
    if (journey.st != GLC_OK) {
        glc_add_context(err, "'%s' links to another file", name);
        return journey.st;
    }
    return *member < 0 ? GLC_H5_FAIL(err, "cannot open '%s'", name) : GLC_OK;
}

H5I_type_t glc_group_kind_of(const glc_group *group, const char *path)
{
    GLC_H5_LOCAL member = H5Oopen(group->id, path, H5P_DEFAULT);
    return member < 0 ? H5I_BADID : H5Iget_type(member);
}

struct listing {
    glc_pool *pool;
    glc_members *members;
    hsize_t capacity;
};

static herr_t list_member(hid_t group, const char *name, const H5L_info_t *link, void *context)
{
    (void)group, (void)link;
    struct listing *listing = context;
    glc_members *members = listing->members;
    members->name[members->count++] = glc_pool_copy_text(listing->pool, name);
    return (hsize_t)members->count == listing->capacity;
}

glc_code glc_group_list(const glc_group *group, glc_pool *pool, glc_members *members,
                        glc_error *err)
{
    H5G_info_t facts;
    if (H5Gget_info(group->id, &facts) < 0)
        return GLC_H5_FAIL(err, "cannot list the members");
    *members = (glc_members){0, GLC_NEW(pool, char *, (int64_t)facts.nlinks)};
    GLC_PASS(glc_pool_status(pool, err));
    struct listing listing = {pool, members, facts.nlinks};
    if (facts.nlinks > 0 &&
        H5Literate(group->id, H5_INDEX_NAME, H5_ITER_INC, NULL, list_member, &listing) < 0)
        return GLC_H5_FAIL(err, "cannot list the members");
    return glc_pool_status(pool, err);
}

/* Whether at most `edits` changes of one letter, in any case, turn a into b. */
static bool resembles(const char *a, const char *b, int edits)
{
    for (; *a && tolower((unsigned char)*a) == tolower((unsigned char)*b); a++)
        b++;
    if (!*a || !*b)
        return strlen(a) + strlen(b) <= (size_t)edits;
    return edits > 0 && (resembles(a + 1, b, edits - 1) || resembles(a, b + 1, edits - 1) ||
                         resembles(a + 1, b + 1, edits - 1));
}

static glc_code refuse_member(const char *name, const char *const *known, glc_error *err)
{
    for (int edits = 0; edits <= 2; edits++)
        for (const char *const *word = known; *word; word++)
            if ((size_t)edits < strlen(*word) && resembles(name, *word, edits))
                return GLC_FAIL(err, GLC_BAD_INPUT, "unknown member '%s': did you mean '%s'?", name,
                                *word);
    return GLC_FAIL(err, GLC_BAD_INPUT,
                    "unknown member '%s' (only names that start with '_' are ignored)", name);
}

static bool is_among(const char *name, const char *const *words)
{
    while (*words && strcmp(name, *words) != 0)
        words++;
    return *words != NULL;
}

glc_code glc_group_allow_only(const glc_group *group, const char *const *known, glc_error *err)
{
    glc_pool pool = {0};
    glc_members members;
    glc_code st = glc_group_list(group, &pool, &members, err);
    for (int k = 0; st == GLC_OK && k < members.count; k++)
        if (members.name[k][0] != '_' && !is_among(members.name[k], known))
            st = refuse_member(members.name[k], known, err);
    glc_pool_release(&pool);
    return st;
}
