#include "gnn/tape.h"

#include <string.h>

#include "backend/plugin.h"

/* Device memory is never given back. It waits for the next array of its size class. */
struct glc_block_of_reals {
    struct glc_block_of_reals *next;
    char *values;
    int size_class;
};

struct glc_entry {
    struct glc_entry *earlier;
    glc_step_back *back;
    max_align_t note[];
};

glc_code glc_tape_open(glc_tape *tape, const glc_options *options, int32_t lanes, glc_error *err)
{
    const glc_plugin *plugin = NULL;
    if (options->device == GLC_DEVICE_CUDA)
        GLC_PASS(glc_load_cuda_plugin(&plugin, err));
    return (plugin ? plugin->tensor : &glc_cpu_device)->open(options, lanes, &tape->device, err);
}

void glc_tape_close(glc_tape *tape)
{
    if (tape->device)
        tape->device->calls->close(tape->device);
    glc_pool_release(&tape->notes);
    glc_pool_release(&tape->pool);
    *tape = (glc_tape){0};
}

bool glc_tape_has_failed(const glc_tape *tape)
{
    return tape->pool.refused_bytes != 0 || tape->notes.refused_bytes != 0 ||
           (tape->stop && *tape->stop);
}

glc_code glc_tape_wait(glc_tape *tape, glc_error *err)
{
    GLC_PASS(tape->device->calls->wait(tape->device, err));
    GLC_PASS(glc_heed(tape->stop, err));
    GLC_PASS(glc_pool_status(&tape->pool, err));
    return glc_pool_status(&tape->notes, err);
}

/* Memory */

/* Four classes to each doubling. */
static int64_t class_size(int size_class)
{
    return (int64_t)(4 + size_class % 4) << (size_class / 4 + 4);
}

static void *take(glc_tape *tape, int64_t count)
{
    int size_class = 0;
    while (class_size(size_class) < count)
        size_class++;
    if (glc_tape_has_failed(tape))
        return NULL;
    struct glc_block_of_reals *block = tape->spare[size_class];
    if (block) {
        tape->spare[size_class] = block->next;
    } else {
        char *values = tape->device->calls->reserve(tape->device, class_size(size_class));
        block = values ? GLC_NEW(&tape->pool, struct glc_block_of_reals, 1) : NULL;
        if (!block) {
            tape->pool.refused_bytes = (double)count * (double)tape->device->real_size + 1;
            return NULL;
        }
        *block = (struct glc_block_of_reals){NULL, values, size_class};
    }
    block->next = tape->taken;
    tape->taken = block;
    return block->values;
}

static bool holds_any(const glc_tape *tape, const struct glc_block_of_reals *block,
                      const glc_planes *arrays, int count)
{
    const uintptr_t bytes = (uintptr_t)class_size(block->size_class) * tape->device->real_size;
    for (int k = 0; k < count; k++)
        if ((uintptr_t)arrays[k].values - (uintptr_t)block->values < bytes)
            return true;
    return false;
}

static void give_up(glc_tape *tape, glc_mark mark, const glc_planes *kept, int count)
{
    for (struct glc_block_of_reals **link = &tape->taken; *link != mark;) {
        struct glc_block_of_reals *block = *link;
        if (holds_any(tape, block, kept, count)) {
            link = &block->next;
            continue;
        }
        *link = block->next;
        block->next = tape->spare[block->size_class];
        tape->spare[block->size_class] = block;
    }
}

void glc_tape_keep_only(glc_tape *tape, glc_mark mark, const glc_planes *kept, int count)
{
    if (!tape->is_recording)
        give_up(tape, mark, kept, count);
}

void glc_tape_begin(glc_tape *tape, bool is_recording)
{
    give_up(tape, NULL, NULL, 0);
    if (!glc_tape_has_failed(tape))
        glc_pool_release(&tape->notes);
    tape->last = NULL;
    tape->is_recording = is_recording;
}

/* Arrays */

static void *take_zeros(glc_tape *tape, int64_t count)
{
    void *values = take(tape, count);
    if (values)
        tape->device->calls->clear(tape->device, values, count);
    return values;
}

glc_planes glc_planes_new(glc_tape *tape, int32_t channels, int32_t nodes, bool has_gradient)
{
    glc_planes array = {channels, nodes, NULL, NULL};
    array.values = take(tape, glc_entries_in(tape, array));
    if (has_gradient && tape->is_recording)
        array.gradient = take_zeros(tape, glc_entries_in(tape, array));
    return array;
}

glc_planes glc_zeros(glc_tape *tape, int32_t channels, int32_t nodes)
{
    glc_planes array = {channels, nodes, NULL, NULL};
    array.values = take_zeros(tape, glc_entries_in(tape, array));
    return array;
}

glc_planes glc_planes_from(glc_tape *tape, int32_t channels, int32_t nodes, const double *values)
{
    const glc_planes array = glc_planes_new(tape, channels, nodes, false);
    if (!glc_tape_has_failed(tape))
        tape->device->calls->write(tape->device, array.values, values, glc_entries_in(tape, array));
    return array;
}

void glc_planes_read(glc_tape *tape, glc_planes array, double *values)
{
    if (!glc_tape_has_failed(tape))
        tape->device->calls->read(tape->device, array.values, values, glc_entries_in(tape, array));
}

void glc_planes_seed(glc_tape *tape, glc_planes array, const double *gradient)
{
    glc_device *device = tape->device;
    const int64_t size = glc_entries_in(tape, array);
    if (glc_tape_has_failed(tape) || !array.gradient)
        return;
    if (gradient)
        device->calls->write(device, array.gradient, gradient, size);
    else
        device->calls->map(
            device,
            &(glc_map_args){
                GLC_AFFINE_FORMULA, 1, size, {0, 1}, .in = {array.gradient}, {array.gradient}});
}

glc_planes glc_channels(const glc_tape *tape, glc_planes array, int32_t first, int32_t count)
{
    const int64_t offset = first * glc_plane_size(tape, array);
    return (glc_planes){count, array.nodes,
                        array.values ? glc_reals_on(tape->device, array.values, offset) : NULL,
                        array.gradient ? glc_reals_on(tape->device, array.gradient, offset) : NULL};
}

/* Going back */

void glc_tape_record(glc_tape *tape, glc_step_back *back, const void *note, size_t size)
{
    struct glc_entry *entry = glc_pool_alloc(&tape->notes, 1, sizeof *entry + size);
    if (!entry)
        return;
    *entry = (struct glc_entry){tape->last, back};
    memcpy(entry->note, note, size);
    tape->last = entry;
}

void glc_tape_rewind(glc_tape *tape)
{
    for (; tape->last && !glc_tape_has_failed(tape); tape->last = tape->last->earlier) {
        const glc_mark mark = tape->taken;
        tape->last->back(tape, tape->last->note);
        give_up(tape, mark, NULL, 0);
    }
}
