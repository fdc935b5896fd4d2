#include "fuzz/edits.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fuzz/table.h"
#include "program/program.h"

enum { MOST_MEMBERS = 255, PATH_SIZE = 128, MOST_EDITS = 3, LARGEST_FILE = 1 << 20 };

static const char *const new_members[] = {"A",
                                          "c",
                                          "row_lower",
                                          "col_upper",
                                          "offset",
                                          "c_index",
                                          "c_values",
                                          "row_upper_index",
                                          "row_upper_values",
                                          "names",
                                          "row_names",
                                          "col_names",
                                          "data",
                                          "_note",
                                          "status",
                                          "x_index",
                                          "y_index",
                                          "ray",
                                          "ray_instance",
                                          "farkas_ray",
                                          "binding_count",
                                          "equality_rows",
                                          "1",
                                          "role",
                                          "rays",
                                          "core_status",
                                          "core_members",
                                          "core_cost"};

static const char *const new_attributes[] = {"sense",          "shape",     "format", "index_base",
                                             "format_version", "tolerance", "out_of", "summary"};

struct members {
    size_t count;
    char path[MOST_MEMBERS][PATH_SIZE];
};

static herr_t note_member(hid_t root, const char *path, const H5L_info_t *link, void *context)
{
    (void)root, (void)link;
    struct members *members = context;
    snprintf(members->path[members->count++], PATH_SIZE, "/%s", path);
    return members->count == MOST_MEMBERS;
}

static void edit_dataset(hid_t file, const char *path, script *s)
{
    static table t;
    GLC_H5_LOCAL object = H5Oopen(file, path, H5P_DEFAULT);
    table_load(object, &t);
    for (size_t changes = 1 + choose(s, 2); changes > 0; changes--)
        table_change(&t, s);
    H5Ldelete(file, path, H5P_DEFAULT);
    table_save_dataset(&t, file, path);
}

/* One that the member has, or else a new one. */
static void edit_attribute(hid_t file, const char *path, script *s)
{
    static table t;
    char name[PATH_SIZE];
    if (H5Aget_name_by_idx(file, path, H5_INDEX_NAME, H5_ITER_INC, choose(s, 32), name, sizeof name,
                           H5P_DEFAULT) < 0)
        snprintf(name, sizeof name, "%s", CHOOSE_AMONG(s, new_attributes));
    GLC_H5_LOCAL owner = H5Oopen(file, path, H5P_DEFAULT);
    hid_t attribute = H5Aopen(owner, name, H5P_DEFAULT);
    table_load(attribute, &t);
    glc_h5_close(&attribute);
    H5Adelete(owner, name);
    const size_t changes = choose(s, 3);
    for (size_t k = 0; k < changes; k++)
        table_change(&t, s);
    if (changes > 0)
        table_save_attribute(&t, owner, name);
    glc_h5_close(&t.type);
}

/* Removes the member, and may put a link or an empty group in its place. */
static void replace_member(hid_t file, const char *path, const char *other, script *s)
{
    H5Ldelete(file, path, H5P_DEFAULT);
    const size_t successor = choose(s, 4);
    if (successor == 1)
        H5Lcreate_hard(file, other, file, path, H5P_DEFAULT, H5P_DEFAULT);
    if (successor == 2)
        H5Lcreate_soft(other, file, path, H5P_DEFAULT, H5P_DEFAULT);
    if (successor == 3)
        H5Gclose(H5Gcreate2(file, path, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
}

static void add_twin(hid_t file, const char *path, script *s)
{
    char twin[2 * PATH_SIZE];
    snprintf(twin, sizeof twin, "%.*s/%s", (int)(strrchr(path, '/') - path), path,
             CHOOSE_AMONG(s, new_members));
    H5Lcreate_hard(file, path, file, twin, H5P_DEFAULT, H5P_DEFAULT);
}

static void edit(hid_t file, script *s)
{
    static struct members members;
    members = (struct members){1, {"/"}};
    H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, note_member, &members);
    const char *path = members.path[choose(s, members.count)];
    const size_t kind = choose(s, 8);
    if (kind == 0 || strcmp(path, "/") == 0)
        edit_attribute(file, path, s);
    else if (kind == 1)
        replace_member(file, path, members.path[choose(s, members.count)], s);
    else if (kind == 2)
        add_twin(file, path, s);
    else
        edit_dataset(file, path, s);
}

void edit_copy(const char *original, const char *copy, script edits)
{
    static char bytes[LARGEST_FILE];
    GLC_H5_TURN;
    const int source = open(original, O_RDONLY | O_CLOEXEC);
    const ssize_t size = read(source, bytes, sizeof bytes);
    if (size <= 0 || size == sizeof bytes || close(source) != 0)
        abort();
    write_file(copy, bytes, (size_t)size);
    GLC_H5_LOCAL file = H5Fopen(copy, H5F_ACC_RDWR, H5P_DEFAULT);
    for (int k = 0; k < MOST_EDITS && edits.left > 0; k++)
        edit(file, &edits);
}
