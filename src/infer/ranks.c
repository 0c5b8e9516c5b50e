#include "infer/ranks.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

/* A byte of the value's bits, changed so that they sort as the values do. */
static size_t digit(double value, int shift) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return ((bits ^ (-(bits >> 63) | UINT64_C(1) << 63)) >> shift) & 255;
}

static void sort_by_digit(const struct ranked *from, struct ranked *to, size_t count, int shift) {
    size_t starts[257] = {0};
    for (size_t i = 0; i < count; i++)
        starts[digit(from[i].value, shift) + 1]++;
    for (size_t i = 1; i < 256; i++)
        starts[i] += starts[i - 1];
    for (size_t i = 0; i < count; i++)
        to[starts[digit(from[i].value, shift)]++] = from[i];
}

void ranks_sort(struct ranked *items, struct ranked *spare, size_t count) {
    for (int shift = 0; shift < 64; shift += 16) {
        sort_by_digit(items, spare, count, shift);
        sort_by_digit(spare, items, count, shift + 8);
    }
}

double ranks_quantile(const struct ranked *sorted, size_t count, double probability) {
    double index = probability * (double)(count - 1), part = index - floor(index);
    const struct ranked *below = &sorted[(size_t)index];
    return part > 0 ? below->value + part * (below[1].value - below->value) : below->value;
}

void ranks_fold(const struct ranked *sorted, struct ranked *folded, size_t count) {
    size_t below = count / 2, above = count / 2;
    double median = (sorted[(count - 1) / 2].value + sorted[count / 2].value) / 2;
    for (size_t i = 0; i < count; i++) {
        int up = below == 0 ||
                 (above < count && sorted[above].value - median < median - sorted[below - 1].value);
        folded[i] = up ? sorted[above++] : sorted[--below];
        folded[i].value = fabs(folded[i].value - median);
    }
}

double ranks_score(double rank, size_t count) {
    return gsl_cdf_ugaussian_Pinv((rank + 0.625) / ((double)count + 0.25));
}

void ranks_normalise(const struct ranked *sorted, size_t count, const double *table,
                     double *scores) {
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && sorted[end].value == sorted[first].value;)
            end++;
        size_t twice_rank = first + end - 1;
        double score =
            twice_rank % 2 ? ranks_score((double)twice_rank / 2, count) : table[twice_rank / 2];
        for (size_t i = first; i < end; i++)
            scores[sorted[i].place] = score;
    }
}
