#include "infer/snapshot.h"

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
        !pass(cursor, gsl_rng_state(chain->random), gsl_rng_size(chain->random)) ||
        !pass(cursor, sampler->states[index],
              sampler->method->state_length(tuning) * sizeof(double)))
        return false;
    size_t kept = chain->steps - GSL_MIN(chain->steps, tuning->warmup);
    size_t step_bytes = sampler_step_length(sampler) * sizeof(double);
    return kept <= cursor->size / step_bytes && sampler_reserve(sampler, kept) &&
           pass(cursor, chain->draws, kept * step_bytes);
}

static bool pass_sampler(struct cursor *cursor, struct sampler *sampler) {
    struct tuning *tuning = &sampler->tuning;
    size_t bytes = tuning->dimension * sizeof(double);
    bool passed = pass(cursor, &sampler->adapted, sizeof sampler->adapted) &&
                  pass(cursor, tuning->mode, bytes) &&
                  pass(cursor, tuning->metric.rows, tuning->metric.padded * bytes) &&
                  pass(cursor, tuning->metric.columns, tuning->metric.padded * bytes);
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
