#include "gnn/classroom.h"

#include "base/memory.h"

enum { MARKS = 3, MOST_GPU_LANES = 1024 };

static glc_code seat(glc_classroom *room, glc_pupil *pupil, const double *weights, int64_t count,
                     glc_error *err)
{
    const int64_t lanes = room->capacity < MOST_GPU_LANES ? room->capacity : MOST_GPU_LANES;
    GLC_PASS(glc_tape_open(&pupil->tape, room->options, (int32_t)(lanes + 31) / 32 * 32, err));
    GLC_PASS(glc_weights_place(&pupil->tape, weights, count, MARKS, &pupil->weights, err));
    pupil->weights.values = room->pupils->weights.values;
    return GLC_OK;
}

glc_code glc_classroom_open(glc_classroom *room, const glc_options *options, glc_peers *peers,
                            int64_t instances, const double *weights, int64_t count, glc_error *err)
{
    const int64_t threads = options->device == GLC_DEVICE_CUDA ? 1 : options->threads;
    *room = (glc_classroom){.options = options,
                            .peers = peers,
                            .capacity = (instances + peers->size - 1) / peers->size};
    room->pupils = GLC_NEW(&room->pool, glc_pupil, threads);
    room->blocks = GLC_NEW(&room->pool, glc_block, room->capacity);
    GLC_PASS(glc_pool_status(&room->pool, err));
    do
        GLC_PASS(seat(room, &room->pupils[room->size++], weights, count, err));
    while (room->size < threads &&
           (int64_t)room->size * room->pupils->tape.device->lanes < room->capacity);
    return GLC_OK;
}

void glc_classroom_close(glc_classroom *room)
{
    for (int k = 0; k < room->size; k++)
        glc_pupil_release(&room->pupils[k]);
    for (int64_t k = 0; room->blocks && k < room->capacity; k++)
        glc_pool_release(&room->blocks[k].pool);
    glc_pool_release(&room->pool);
}

/* A pupil always gets the same groups, so that sums are taken in the same order in every run. */
static glc_code share_out(glc_classroom *room, const glc_exercise *exercise, glc_error *err)
{
    const int64_t lanes = room->pupils->tape.device->lanes;
    glc_code st = GLC_OK;
#pragma omp parallel for schedule(static, 1) num_threads(room->size)
    for (int k = 0; k < room->size; k++) {
        glc_code own = GLC_OK;
        glc_error cause;
        for (int64_t first = k * lanes; own == GLC_OK && first < exercise->count;
             first += room->size * lanes)
            own = glc_pupil_work(&room->pupils[k], exercise, first, &cause);
        if (own != GLC_OK) {
#pragma omp critical(classroom)
            st = GLC_FAIL(err, own, "%s", cause.message);
        }
    }
    return st;
}

/* A pass keeps its planes, and their gradients, until it has gone back. A GPU fails by itself. */
static glc_code check_room(const glc_classroom *room, const glc_exercise *exercise, glc_error *err)
{
    const glc_device *device = room->pupils->tape.device;
    const glc_design design = exercise->design;
    const int64_t planes =
        design.rounds * (design.architecture == GLC_PROJECTED ? 16 : 3 * design.width) +
        3 * exercise->refinement;
    const double pupils = fmin(room->size, ceil((double)exercise->count / device->lanes));
    const double plane =
        (double)device->real_size * device->lanes * exercise->course->equations.w.cols;
    if (exercise->share == 0 || device->backend != &glc_cpu_backend)
        return GLC_OK;
    return glc_check_memory(2 * (double)planes * plane * pupils, err, "a step of training");
}

glc_code glc_classroom_work(glc_classroom *room, const glc_course *course, glc_exercise exercise,
                            glc_roll roll, glc_error *err)
{
    const glc_peers *peers = room->peers;
    const int64_t start = glc_part_start(roll.count, peers->rank, peers->size);
    exercise.course = course;
    exercise.blocks = room->blocks;
    exercise.count = glc_part_start(roll.count, peers->rank + 1, peers->size) - start;
    GLC_PASS(check_room(room, &exercise, err));
    for (int64_t k = 0; k < exercise.count; k++) {
        const int64_t index = roll.index(roll.division, (roll.first + start + k) % roll.length);
        GLC_PASS(glc_family_read(course->family, index, 1, &room->blocks[k], err));
    }
    return share_out(room, &exercise, err);
}

glc_code glc_classroom_pool(glc_classroom *room, glc_marks *marks, glc_error *err)
{
    glc_device *device = room->pupils->tape.device;
    const glc_weights *pooled = &room->pupils->weights;
    void *tail = glc_reals_on(device, pooled->gradient, pooled->count);
    double sums[MARKS] = {0, 0, glc_heed(room->options->stop, NULL) != GLC_OK};
    for (int k = 0; k < room->size; k++) {
        glc_pupil *pupil = &room->pupils[k];
        sums[0] += pupil->loss;
        sums[1] += pupil->count;
        pupil->loss = pupil->count = 0;
        if (k > 0) {
            glc_accumulate(device, pooled->gradient, pupil->weights.gradient, pooled->count);
            device->calls->clear(device, pupil->weights.gradient, pooled->count);
        }
    }
    device->calls->write(device, tail, sums, MARKS);
    GLC_PASS(
        device->calls->sum_over(device, room->peers, pooled->gradient, pooled->count + MARKS, err));
    device->calls->read(device, tail, sums, MARKS);
    *marks = (glc_marks){sums[0], sums[1], sums[2]};
    return device->calls->wait(device, err);
}
