#include "infer/snapshot.h"

#include <stdlib.h>
#include <string.h>

/* One walk over the state serves for measuring, saving and restoring. */
struct cursor {
    const char *source;
    char *target;
    size_t offset, size;
};

static bool pass(struct cursor *cursor, void *field, size_t size) {
    if (size > cursor->size - cursor->offset)
        return false;
    if (cursor->source && size > 0)
        memcpy(field, cursor->source + cursor->offset, size);
    if (cursor->target && size > 0)
        memcpy(cursor->target + cursor->offset, field, size);
    cursor->offset += size;
    return true;
}

static bool pass_chain(struct cursor *cursor, struct sampler *sampler, size_t index) {
    struct chain *chain = &sampler->chains[index];
    const struct tuning *tuning = &sampler->tuning;
    if (!pass(cursor, &chain->steps, sizeof chain->steps) ||
        !pass(cursor, &chain->evaluations, sizeof chain->evaluations) ||
        !pass(cursor, &chain->recorded, sizeof chain->recorded) ||
        !pass(cursor, gsl_rng_state(chain->random), gsl_rng_size(chain->random)) ||
        !pass(cursor, sampler->states[index],
              sampler->method->state_length(tuning) * sizeof(double)))
        return false;
    size_t kept = chain->steps - GSL_MIN(chain->steps, tuning->warmup);
    size_t step_bytes = sampler_step_length(sampler) * sizeof(double);
    return kept <= cursor->size / step_bytes && sampler_reserve(sampler, kept) &&
           pass(cursor, chain->draws, kept * step_bytes);
}

static bool pass_region(struct cursor *cursor, struct region *region) {
    size_t bytes = chart_bytes(region->chart);
    if (!pass(cursor, &bytes, sizeof bytes) || bytes > cursor->size)
        return false;
    if (cursor->source) {
        free(region->chart);
        region->chart = malloc(bytes);
    }
    return region->chart && pass(cursor, region->chart, bytes) &&
           pass(cursor, &region->height, sizeof *region - offsetof(struct region, height));
}

static bool pass_sampler(struct cursor *cursor, struct sampler *sampler) {
    struct tuning *tuning = &sampler->tuning;
    bool passed = pass(cursor, &tuning->adapted, sizeof tuning->adapted) &&
                  pass(cursor, &tuning->log_top, sizeof tuning->log_top) &&
                  pass(cursor, &tuning->warmup, sizeof tuning->warmup);
    for (size_t k = 0; passed && k < tuning->region_count; k++)
        passed = pass_region(cursor, &tuning->regions[k]);
    for (size_t i = 0; passed && i < sampler->chain_count; i++)
        passed = pass_chain(cursor, sampler, i);
    return passed;
}

size_t snapshot_save(struct sampler *sampler, char *bytes) {
    struct cursor cursor = {.target = bytes, .size = SIZE_MAX};
    pass_sampler(&cursor, sampler);
    return cursor.offset;
}

bool snapshot_restore(struct sampler *sampler, const char *bytes, size_t size) {
    struct cursor cursor = {.source = bytes, .size = size};
    return pass_sampler(&cursor, sampler) && cursor.offset == size;
}
