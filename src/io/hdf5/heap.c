/* The layouts are those of "Global Heap" in the HDF5 File Format Specification. A stored string is
 * a reference: its length (4 bytes), a collection's address, and an object's index there (4). */
#include "io/hdf5/heap.h"

#include <string.h>
#include <unistd.h>

#include "base/pool.h"

#define REFERENCE_TAG "glcnet string reference"

enum { SIZE_AT = 8, SMALLEST_COLLECTION = 4096, INDICES = 1 << 16, WIDEST_REFERENCE = 40 };

struct heap {
    int file;
    hsize_t base; /* of the file's addresses */
    size_t address_size, length_size, reference_size;
    size_t header_size; /* of a collection, and of each object in it */

    uint64_t start, end; /* of the collection in hand, which is sound */
    uint64_t next;       /* its object after the one last found */

    unsigned char window[SMALLEST_COLLECTION];
    uint64_t window_start, window_end;
};

struct object {
    uint64_t index; /* 0 is the free space */
    uint64_t length, size_with_header;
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

/* NULL past the end of the file. */
static const unsigned char *header_at(struct heap *heap, uint64_t address)
{
    if (address > INT64_MAX)
        return NULL;
    if (address < heap->window_start || address + heap->header_size > heap->window_end) {
        const ssize_t got =
            pread(heap->file, heap->window, sizeof heap->window, (off_t)(heap->base + address));
        heap->window_start = address;
        heap->window_end = address + (got > 0 ? (uint64_t)got : 0);
    }
    const bool is_whole = address + heap->header_size <= heap->window_end;
    return is_whole ? heap->window + (address - heap->window_start) : NULL;
}

static bool has_room(const struct heap *heap, uint64_t address)
{
    return address + heap->header_size <= heap->end;
}

/* False unless it lies within the collection. */
static bool read_object(struct heap *heap, uint64_t address, struct object *object)
{
    const unsigned char *header = header_at(heap, address);
    if (!header)
        return false;
    const uint64_t index = decode(header, 2), length = decode(header + SIZE_AT, heap->length_size);
    const uint64_t size = index == 0 ? length : heap->header_size + padded(length);
    *object = (struct object){index, length, size};
    return length <= size && size >= heap->header_size && size <= heap->end - address;
}

/* False unless its objects tile it, each with an index of its own. */
static bool enter_collection(struct heap *heap, uint64_t address)
{
    const unsigned char *header = header_at(heap, address);
    if (!header || memcmp(header, "GCOL\1", 5) != 0)
        return false;
    const uint64_t size = decode(header + SIZE_AT, heap->length_size);
    if (size < SMALLEST_COLLECTION || size > INT64_MAX)
        return false;
    heap->start = address;
    heap->end = address + size;
    heap->next = address + heap->header_size;
    uint8_t seen[INDICES / 8] = {0};
    struct object object;
    for (uint64_t at = heap->next; has_room(heap, at); at += object.size_with_header) {
        if (!read_object(heap, at, &object) || seen[object.index / 8] >> object.index % 8 & 1)
            return false;
        seen[object.index / 8] |= 1 << object.index % 8;
    }
    return true;
}

/* Strings are mostly read in the order of their objects, so it goes on from the last, and round. */
static bool holds_object(struct heap *heap, uint64_t index, uint64_t length)
{
    const uint64_t first = heap->next;
    struct object object;
    do {
        if (!read_object(heap, heap->next, &object))
            return false;
        heap->next += object.size_with_header;
        if (!has_room(heap, heap->next))
            heap->next = heap->start + heap->header_size;
    } while (object.index != index && heap->next != first);
    return index > 0 && object.index == index && object.length == length;
}

static bool is_sound(struct heap *heap, const unsigned char *reference)
{
    const uint64_t length = decode(reference, 4);
    const uint64_t address = decode(reference + 4, heap->address_size);
    if (address == 0) /* never written */
        return length == 0;
    return (address == heap->start || enter_collection(heap, address)) &&
           holds_object(heap, decode(reference + 4 + heap->address_size, 4), length);
}

static glc_code open_heap(hid_t object, struct heap *heap, glc_error *err)
{
    GLC_H5_LOCAL file = H5Iget_file_id(object);
    GLC_H5_LOCAL creation = H5Fget_create_plist(file);
    void *descriptor;
    if (H5Pget_sizes(creation, &heap->address_size, &heap->length_size) < 0 ||
        H5Pget_userblock(creation, &heap->base) < 0 ||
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

/* `references` has WIDEST_REFERENCE bytes for each. */
static glc_code check(const struct source *source, int64_t count, unsigned char *references,
                      glc_error *err)
{
    struct heap heap = {0};
    GLC_PASS(open_heap(source->object, &heap, err));
    GLC_PASS(read_references(source, heap.reference_size, references, err));
    for (int64_t k = 0; k < count; k++)
        if (!is_sound(&heap, references + (size_t)k * heap.reference_size))
            return GLC_FAIL(err, GLC_IO_FAILED, "the file is damaged where it keeps its strings");
    return GLC_OK;
}

glc_code glc_heap_check_attribute(hid_t attribute, glc_error *err)
{
    unsigned char reference[WIDEST_REFERENCE];
    return check(&(struct source){.object = attribute}, 1, reference, err);
}

glc_code glc_heap_check_dataset(hid_t dataset, hid_t in_memory, hid_t in_file, hid_t transfer,
                                glc_error *err)
{
    GLC_H5_LOCAL creation = H5Dget_create_plist(dataset);
    if (H5Pget_layout(creation) == H5D_VIRTUAL) /* its references are into other files */
        return GLC_OK;
    const int64_t count = H5Sget_select_npoints(in_memory);
    glc_pool pool = {0};
    unsigned char *references = glc_pool_alloc(&pool, count, WIDEST_REFERENCE);
    glc_code st = glc_pool_status(&pool, err);
    if (st == GLC_OK)
        st = check(&(struct source){dataset, in_memory, in_file, transfer}, count, references, err);
    glc_pool_release(&pool);
    return st;
}
