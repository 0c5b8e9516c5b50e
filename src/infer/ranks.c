#include "infer/ranks.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <string.h>

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };

/* Bits that sort as the value does, but for rounding. */
static uint32_t key_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits ^ (-(bits >> 31) | UINT32_C(1) << 31);
}

static void sort_by_digit(const struct ranked *from, struct ranked *to, size_t count, int shift) {
    uint32_t starts[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(from[i].key >> shift) % DIGITS + 1]++;
    for (size_t i = 1; i < DIGITS; i++)
        starts[i] += starts[i - 1];
    for (size_t i = 0; i < count; i++)
        to[starts[(from[i].key >> shift) % DIGITS]++] = from[i];
}

/* A radix sort of the scores as floats leaves little for an insertion sort to do. */
void ranks_sort(struct ranked *items, struct ranked *spare, const double *scores, size_t count) {
    for (size_t i = 0; i < count; i++)
        items[i].key = key_of((float)scores[i]);
    sort_by_digit(items, spare, count, 0);
    sort_by_digit(spare, items, count, DIGIT_BITS);
    sort_by_digit(items, spare, count, 2 * DIGIT_BITS);
    for (size_t i = 0; i < count; i++) {
        size_t j = i;
        for (; j > 0 && items[j - 1].value > spare[i].value; j--)
            items[j] = items[j - 1];
        items[j] = spare[i];
    }
}

double ranks_quantile(const struct ranked *sorted, size_t count, double probability) {
    double index = probability * (double)(count - 1), part = index - floor(index);
    const struct ranked *below = &sorted[(size_t)index];
    return part > 0 ? below->value + part * (below[1].value - below->value) : below->value;
}

void ranks_fold(const struct ranked *sorted, struct ranked *folded, size_t count) {
    double median = (sorted[(count - 1) / 2].value + sorted[count / 2].value) / 2;
    for (size_t i = count, low = 0; i-- > 0;) {
        /* Arithmetic in place of a branch, which could not be predicted. */
        size_t is_high = sorted[low + i].value - median >= median - sorted[low].value;
        folded[i] = sorted[low + is_high * i];
        folded[i].value = fabs(folded[i].value - median);
        low += 1 - is_high;
    }
}

void ranks_tabulate(double *table, size_t count) {
    for (size_t i = 0; i < count; i++) {
        table[i] = gsl_cdf_ugaussian_Pinv(((double)i / 2 + 0.625) / ((double)count + 0.25));
        table[2 * count - 2 - i] = -table[i];
    }
}

void ranks_normalise(const struct ranked *sorted, size_t count, const double *table,
                     double *scores) {
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && sorted[end].value == sorted[first].value;)
            end++;
        for (size_t i = first; i < end; i++)
            scores[sorted[i].place] = table[first + end - 1];
    }
}
