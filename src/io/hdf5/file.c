#include "io/hdf5/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>

#include "io/hdf5/attribute.h"

static const int format_version = 1;

const char *const glc_senses[2] = {"min", "max"};

glc_code glc_file_open(const char *path, hid_t *file, glc_error *err)
{
    GLC_H5_TURN;
    *file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
    if (*file < 0)
        return GLC_H5_FAIL(err, "cannot open it");
    double version = format_version;
    GLC_PASS(glc_attribute_numbers(*file, "format_version", 1, &version, err));
    if (version > format_version)
        return GLC_FAIL(err, GLC_BAD_INPUT, "its format_version is %g, and this program reads %d",
                        version, format_version);
    return GLC_OK;
}

bool glc_file_has_format(hid_t file, const char *format)
{
    char text[32] = "";
    return glc_attribute_text(file, "format", text, sizeof text, NULL) == GLC_OK &&
           strcmp(text, format) == 0;
}

glc_code glc_file_refuse_others(hid_t file, const char *format, glc_error *err)
{
    static const char *const formats[] = {GLC_BATCH_FORMAT, GLC_RESULTS_FORMAT, GLC_MODEL_FORMAT};
    const size_t prefix = strlen("glcnet-");
    char found[32] = "";
    if (glc_attribute_text(file, "format", found, sizeof found, err) == GLC_IO_FAILED)
        return GLC_IO_FAILED;
    for (size_t k = 0; k < sizeof formats / sizeof *formats; k++)
        if (strcmp(formats[k], format) != 0 && strcmp(formats[k], found) == 0)
            return GLC_FAIL(err, GLC_BAD_INPUT, "this is a %s file, not a %s file",
                            formats[k] + prefix, format + prefix);
    return GLC_OK;
}

typedef glc_code text_writer(hid_t owner, const char *name, const char *text, glc_error *err);

static glc_code record_setting(hid_t file, text_writer *write_text, const glc_setting *setting,
                               const void *values, glc_error *err)
{
    const void *field = (const char *)values + setting->offset;
    char name[64], word[64];
    snprintf(name, sizeof name, "%s", setting->name);
    for (char *dash = strchr(name, '-'); dash; dash = strchr(dash, '-'))
        *dash = '_';
    if (setting->type == GLC_SETTING_REAL)
        return glc_attribute_write(file, name, H5T_NATIVE_DOUBLE, 1, field, err);
    if (setting->type == GLC_SETTING_INTEGER)
        return glc_attribute_write(file, name, H5T_NATIVE_INT64, 1, field, err);
    const char *text = word;
    if (setting->type == GLC_SETTING_TEXT)
        text = *(const char *const *)field;
    else
        glc_setting_format(setting, values, word, sizeof word);
    return text ? write_text(file, name, text, err) : GLC_OK;
}

static glc_code write_record(hid_t file, text_writer *write_text, const char *format,
                             const glc_provenance *record, glc_error *err)
{
    GLC_PASS(write_text(file, "format", format, err));
    GLC_PASS(glc_attribute_write(file, "format_version", H5T_NATIVE_INT, 1, &format_version, err));
    GLC_PASS(write_text(file, "glcnet_version", glc_version(), err));
    GLC_PASS(write_text(file, "command", record->command, err));
    for (const glc_settings *settings = record->settings; settings->table; settings++)
        for (const glc_setting *setting = settings->table; setting->name; setting++)
            if (strcmp(setting->name, GLC_OUTPUT_SETTING) != 0)
                GLC_PASS(record_setting(file, write_text, setting, settings->values, err));
    return GLC_OK;
}

static glc_code create(const char *path, hid_t access, text_writer *write_text, const char *format,
                       const glc_provenance *record, hid_t *file, glc_error *err)
{
    *file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, access);
    if (*file < 0)
        return GLC_H5_FAIL(err, "creating it");
    return write_record(*file, write_text, format, record, err);
}

glc_code glc_file_create(const char *path, const char *format, const glc_provenance *record,
                         hid_t *file, glc_error *err)
{
    GLC_H5_TURN;
    GLC_H5_LOCAL access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_sec2(access);
    /* Unbuffered, a write fails where it is made, and never while a dataset is being closed. */
    H5Pset_sieve_buf_size(access, 0);
    return create(path, access, glc_attribute_write_text, format, record, file, err);
}

glc_code glc_file_create_in_memory(const char *path, const char *format,
                                   const glc_provenance *record, hid_t *file, glc_error *err)
{
    const size_t growth = 1 << 20;
    GLC_H5_LOCAL access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_core(access, growth, false);
    H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18);
    return create(path, access, glc_attribute_write_fixed_text, format, record, file, err);
}

static glc_code write_bytes(const char *path, const void *bytes, size_t size, glc_error *err)
{
    FILE *out = fopen(path, "wbe");
    const bool is_written = out && fwrite(bytes, 1, size, out) == size;
    if (out && fclose(out) == 0 && is_written)
        return GLC_OK;
    return GLC_FAIL(err, GLC_IO_FAILED, "%s", strerror(errno));
}

/* The bytes come from the driver, since H5Fget_file_image spoils the checksum of its copy. */
glc_code glc_file_store(hid_t file, const char *path, glc_error *err)
{
    void *image;
    if (H5Fflush(file, H5F_SCOPE_LOCAL) < 0 || H5Fget_vfd_handle(file, H5P_DEFAULT, &image) < 0)
        return GLC_H5_FAIL(err, "completing it");
    const ssize_t size = H5Fget_file_image(file, NULL, 0);
    if (size < 0)
        return GLC_H5_FAIL(err, "finding its size");
    return write_bytes(path, *(void **)image, (size_t)size, err);
}

glc_code glc_file_reserve(hid_t file, int64_t *claimed, glc_error *err)
{
    hsize_t size;
    void *descriptor;
    if (H5Fget_filesize(file, &size) < 0 || H5Fget_vfd_handle(file, H5P_DEFAULT, &descriptor) < 0)
        return GLC_H5_FAIL(err, "finding its size");
    const int64_t from = *claimed, to = (int64_t)size;
    if (to <= from)
        return GLC_OK;
    *claimed = to;
    /* Where space cannot be claimed ahead, the writes themselves find out. */
    if (fallocate(*(int *)descriptor, 0, from, to - from) == 0 ||
        (errno != ENOSPC && errno != EDQUOT && errno != EFBIG))
        return GLC_OK;
    return GLC_FAIL(err, GLC_IO_FAILED, "%s (it needs %.3g MB)", strerror(errno), (double)to / 1e6);
}

glc_code glc_file_finish(hid_t *file, glc_code written, glc_error *err)
{
    if (*file > 0 && H5Fclose(*file) < 0 && written == GLC_OK)
        written = GLC_H5_FAIL(err, "closing it");
    *file = 0;
    return written;
}
