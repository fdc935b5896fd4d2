#include "io/hdf5/attribute.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "io/hdf5/heap.h"

hid_t glc_text_type(void)
{
    hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, H5T_VARIABLE);
    H5Tset_cset(type, H5T_CSET_UTF8);
    return type;
}

hid_t glc_c_string_type(hid_t stored, size_t size)
{
    hid_t type = H5Tcopy(stored);
    if (H5Tis_variable_str(type) == 0) {
        H5Tset_size(type, size);
        H5Tset_strpad(type, H5T_STR_NULLTERM);
    }
    return type;
}

static bool holds(hid_t attribute, int count)
{
    GLC_H5_LOCAL space = H5Aget_space(attribute);
    return H5Sget_simple_extent_npoints(space) == count;
}

glc_code glc_attribute_text(hid_t owner, const char *name, char *text, size_t size, glc_error *err)
{
    if (H5Aexists(owner, name) == 0)
        return GLC_OK;
    GLC_H5_LOCAL attribute = H5Aopen(owner, name, H5P_DEFAULT);
    GLC_H5_LOCAL stored = H5Aget_type(attribute);
    if (H5Tget_class(stored) != H5T_STRING || !holds(attribute, 1))
        return GLC_FAIL(err, GLC_BAD_INPUT, "attribute '%s' must be one string", name);
    char *allocated = NULL;
    const bool variable = H5Tis_variable_str(stored) > 0;
    GLC_H5_LOCAL type = glc_c_string_type(stored, size);
    const glc_code st = variable ? glc_heap_check_attribute(attribute, err) : GLC_OK;
    if (st != GLC_OK) {
        glc_add_context(err, "cannot read attribute '%s'", name);
        return st;
    }
    if (H5Aread(attribute, type, variable ? (void *)&allocated : text) < 0)
        return GLC_H5_FAIL(err, "cannot read attribute '%s'", name);
    if (variable)
        snprintf(text, size, "%s", allocated ? allocated : "");
    H5free_memory(allocated);
    return GLC_OK;
}

glc_code glc_attribute_choice(hid_t owner, const char *name, const char *const words[2],
                              int *choice, glc_error *err)
{
    char text[64];
    snprintf(text, sizeof text, "%s", words[*choice]);
    GLC_PASS(glc_attribute_text(owner, name, text, sizeof text, err));
    *choice = strcasecmp(text, words[1]) == 0;
    if (strcasecmp(text, words[*choice]) == 0)
        return GLC_OK;
    return GLC_FAIL(err, GLC_BAD_INPUT, "attribute '%s' must be \"%s\" or \"%s\", not \"%s\"", name,
                    words[0], words[1], text);
}

glc_code glc_attribute_numbers(hid_t owner, const char *name, int count, double *numbers,
                               glc_error *err)
{
    if (H5Aexists(owner, name) == 0)
        return GLC_OK;
    GLC_H5_LOCAL attribute = H5Aopen(owner, name, H5P_DEFAULT);
    if (holds(attribute, count) && H5Aread(attribute, H5T_NATIVE_DOUBLE, numbers) >= 0)
        return GLC_OK;
    return GLC_FAIL(err, GLC_BAD_INPUT, "attribute '%s' must be %d number%s", name, count,
                    count == 1 ? "" : "s");
}

glc_code glc_attribute_write(hid_t owner, const char *name, hid_t type, int count,
                             const void *values, glc_error *err)
{
    const hsize_t length = (hsize_t)count;
    GLC_H5_LOCAL space = H5Screate_simple(count > 1, &length, NULL);
    GLC_H5_LOCAL attribute = H5Acreate2(owner, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    if (attribute < 0 || H5Awrite(attribute, type, values) < 0)
        return GLC_H5_FAIL(err, "attribute '%s'", name);
    return GLC_OK;
}

glc_code glc_attribute_write_text(hid_t owner, const char *name, const char *text, glc_error *err)
{
    GLC_H5_LOCAL type = glc_text_type();
    return glc_attribute_write(owner, name, type, 1, (const void *)&text, err);
}

glc_code glc_attribute_write_fixed_text(hid_t owner, const char *name, const char *text,
                                        glc_error *err)
{
    GLC_H5_LOCAL type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, strlen(text) + 1);
    H5Tset_cset(type, H5T_CSET_UTF8);
    return glc_attribute_write(owner, name, type, 1, text, err);
}
