#include "io/text/names.h"

#include <string.h>

/* Open addressing, in a table whose size is a power of two and which is at most half full. */
typedef struct glc_name_slot {
    uint32_t hash;
    int32_t successor; /* the name's number plus 1, so that 0 marks a free slot */
} slot;

/* FNV-1a, with its better upper half folded in. */
static uint32_t hash_of(glc_span name)
{
    uint64_t hash = 0xcbf29ce484222325U;
    for (int k = 0; k < name.length; k++)
        hash = (hash ^ (unsigned char)name.text[k]) * 0x100000001b3U;
    return (uint32_t)(hash ^ (hash >> 32));
}

bool glc_name_is(const glc_names *names, int32_t number, glc_span name)
{
    const char *text = glc_name(names, number);
    return strncmp(text, name.text, (size_t)name.length) == 0 && text[name.length] == '\0';
}

int32_t glc_names_find(const glc_names *names, glc_span name)
{
    if (names->slot_count == 0)
        return -1;
    for (uint32_t hash = hash_of(name), k = hash;; k++) {
        slot s = names->slots[k & (names->slot_count - 1)];
        if (s.successor == 0 || (s.hash == hash && glc_name_is(names, s.successor - 1, name)))
            return s.successor - 1;
    }
}

static void place(glc_names *names, slot entry)
{
    uint32_t mask = names->slot_count - 1, k = entry.hash & mask;
    while (names->slots[k].successor != 0)
        k = (k + 1) & mask;
    names->slots[k] = entry;
}

static glc_code double_slots(glc_pool *pool, glc_names *names, glc_error *err)
{
    const slot *old = names->slots;
    uint32_t old_count = names->slot_count;
    names->slot_count = old_count ? 2 * old_count : 64;
    names->slots = GLC_NEW(pool, slot, names->slot_count);
    GLC_PASS(glc_pool_status(pool, err));
    for (uint32_t k = 0; k < old_count; k++)
        if (old[k].successor != 0)
            place(names, old[k]);
    return GLC_OK;
}

glc_code glc_names_add(glc_pool *pool, glc_names *names, glc_span name, glc_error *err)
{
    if ((uint32_t)names->starts.count == names->slot_count / 2)
        GLC_PASS(double_slots(pool, names, err));
    GLC_PASS(GLC_APPEND(pool, &names->starts, names->text.count, err));
    GLC_PASS(glc_list_extend(pool, &names->text, name.text, name.length, 1, err));
    GLC_PASS(glc_list_extend(pool, &names->text, "", 1, 1, err));
    place(names, (slot){hash_of(name), names->starts.count});
    return GLC_OK;
}
