/* The layouts are those of "Global Heap" in the HDF5 File Format Specification. A stored string is
 * a reference: its length (4 bytes), a collection's address, and an object's index there (4). */
#include "io/hdf5/heap.h"

#include <string.h>
#include <unistd.h>

#include "base/pool.h"

#define REFERENCE_TAG "glcnet string reference"

enum { SIZE_AT = 8, SMALLEST_COLLECTION = 4096 };

struct heap {
    int file;
    hsize_t base, end; /* of the file's addresses */
    size_t address_size, length_size, reference_size;
    size_t header_size; /* of a collection, and of each object in it */

    /* The collection in hand: */
    uint64_t address;
    int64_t highest_index;
    uint64_t *length_plus_one; /* by index */
    glc_pool pool;
};

static uint64_t decode(const unsigned char *bytes, size_t size)
{
    uint64_t value = 0;
    while (size-- > 0)
        value = value << 8 | bytes[size];
    return value;
}

static uint64_t padded(uint64_t size)
{
    return (size + 7) / 8 * 8;
}

static glc_code damaged(glc_error *err)
{
    return GLC_FAIL(err, GLC_IO_FAILED, "the file is damaged where it keeps its strings");
}

/* The highest index, or -1 unless the objects tile the collection. `found` may be NULL. */
static int64_t walk(const struct heap *heap, const unsigned char *bytes, uint64_t size,
                    uint64_t *found)
{
    int64_t highest = 0;
    for (uint64_t at = heap->header_size, taken; at + heap->header_size <= size; at += taken) {
        const int64_t index = (int64_t)decode(bytes + at, 2); /* 0 is the free space */
        const uint64_t length = decode(bytes + at + SIZE_AT, heap->length_size);
        taken = index == 0 ? length : heap->header_size + padded(length);
        if (length > size || taken < heap->header_size || taken > size - at)
            return -1;
        if (found && index > 0)
            found[index] = length + 1;
        highest = index > highest ? index : highest;
    }
    return highest;
}

static bool fetch(const struct heap *heap, uint64_t address, void *bytes, uint64_t size)
{
    return pread(heap->file, bytes, size, (off_t)(heap->base + address)) == (ssize_t)size;
}

static glc_code load_collection(struct heap *heap, uint64_t address, glc_error *err)
{
    unsigned char header[64];
    if (!fetch(heap, address, header, sizeof header) || memcmp(header, "GCOL\1", 5) != 0)
        return damaged(err);
    const uint64_t size = decode(header + SIZE_AT, heap->length_size);
    if (size < SMALLEST_COLLECTION || size > heap->end)
        return damaged(err);
    glc_pool_release(&heap->pool);
    unsigned char *bytes = GLC_NEW(&heap->pool, unsigned char, (int64_t)size);
    GLC_PASS(glc_pool_status(&heap->pool, err));
    heap->highest_index = fetch(heap, address, bytes, size) ? walk(heap, bytes, size, NULL) : -1;
    if (heap->highest_index < 0)
        return damaged(err);
    heap->length_plus_one = GLC_NEW(&heap->pool, uint64_t, heap->highest_index + 1);
    GLC_PASS(glc_pool_status(&heap->pool, err));
    walk(heap, bytes, size, heap->length_plus_one);
    heap->address = address;
    return GLC_OK;
}

static glc_code check_reference(struct heap *heap, const unsigned char *reference, glc_error *err)
{
    const uint64_t length = decode(reference, 4);
    const uint64_t address = decode(reference + 4, heap->address_size);
    const int64_t index = (int64_t)decode(reference + 4 + heap->address_size, 4);
    if (address == 0) /* never written */
        return length == 0 ? GLC_OK : damaged(err);
    if (address != heap->address)
        GLC_PASS(load_collection(heap, address, err));
    const bool is_there =
        index <= heap->highest_index && heap->length_plus_one[index] == length + 1;
    return is_there ? GLC_OK : damaged(err);
}

static glc_code open_heap(hid_t object, struct heap *heap, glc_error *err)
{
    GLC_H5_LOCAL file = H5Iget_file_id(object);
    GLC_H5_LOCAL creation = H5Fget_create_plist(file);
    void *descriptor;
    if (H5Pget_sizes(creation, &heap->address_size, &heap->length_size) < 0 ||
        H5Pget_userblock(creation, &heap->base) < 0 || H5Fget_filesize(file, &heap->end) < 0 ||
        H5Fget_vfd_handle(file, H5P_DEFAULT, &descriptor) < 0)
        return GLC_H5_FAIL(err, "cannot find its strings");
    heap->file = *(int *)descriptor;
    heap->reference_size = 4 + heap->address_size + 4;
    heap->header_size = padded(SIZE_AT + heap->length_size);
    return GLC_OK;
}

/* A conversion that leaves a reference as it is stored, and declines any other task. */
static herr_t keep_reference(hid_t from, hid_t to, H5T_cdata_t *task, size_t count, size_t stride,
                             size_t background_stride, void *values, void *background,
                             hid_t transfer)
{
    (void)count, (void)stride, (void)background_stride, (void)values, (void)background;
    (void)transfer;
    if (task->command != H5T_CONV_INIT)
        return 0;
    char *tag = H5Tget_tag(to);
    const bool is_ours = tag && strcmp(tag, REFERENCE_TAG) == 0;
    H5free_memory(tag);
    task->need_bkg = H5T_BKG_NO;
    return is_ours && H5Tget_size(from) == H5Tget_size(to) ? 0 : -1;
}

/* What is about to be read. An attribute is read whole, and has no `in_file`. */
struct source {
    hid_t object, in_memory, in_file, transfer;
};

static glc_code read_references(const struct source *from, size_t size, void *references,
                                glc_error *err)
{
    GLC_H5_LOCAL any_variable = H5Tvlen_create(H5T_NATIVE_CHAR);
    GLC_H5_LOCAL type = H5Tcreate(H5T_OPAQUE, size);
    H5Tset_tag(type, REFERENCE_TAG);
    H5Tregister(H5T_PERS_SOFT, REFERENCE_TAG, any_variable, type, keep_reference);
    const herr_t outcome = from->in_file ? H5Dread(from->object, type, from->in_memory,
                                                   from->in_file, from->transfer, references)
                                         : H5Aread(from->object, type, references);
    const glc_code st = outcome < 0 ? GLC_H5_FAIL(err, "cannot find its strings") : GLC_OK;
    H5Tunregister(H5T_PERS_SOFT, REFERENCE_TAG, H5I_INVALID_HID, H5I_INVALID_HID, keep_reference);
    return st;
}

static glc_code check(const struct source *source, glc_error *err)
{
    const int64_t count = H5Sget_select_npoints(source->in_memory);
    glc_code st = GLC_OK;
    glc_pool pool = {0};
    struct heap heap = {0};
    GLC_PASS(open_heap(source->object, &heap, err));
    unsigned char *references = glc_pool_alloc(&pool, count, heap.reference_size);
    GLC_TRY(glc_pool_status(&pool, err));
    GLC_TRY(read_references(source, heap.reference_size, references, err));
    for (int64_t k = 0; k < count; k++)
        GLC_TRY(check_reference(&heap, references + (size_t)k * heap.reference_size, err));
done:
    glc_pool_release(&heap.pool);
    glc_pool_release(&pool);
    return st;
}

glc_code glc_heap_check_attribute(hid_t attribute, glc_error *err)
{
    GLC_H5_LOCAL space = H5Aget_space(attribute);
    return check(&(struct source){.object = attribute, .in_memory = space}, err);
}

glc_code glc_heap_check_dataset(hid_t dataset, hid_t in_memory, hid_t in_file, hid_t transfer,
                                glc_error *err)
{
    GLC_H5_LOCAL creation = H5Dget_create_plist(dataset);
    if (H5Pget_layout(creation) == H5D_VIRTUAL) /* its references are into other files */
        return GLC_OK;
    return check(&(struct source){dataset, in_memory, in_file, transfer}, err);
}
