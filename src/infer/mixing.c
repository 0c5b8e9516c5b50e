#include "infer/mixing.h"

#include "infer/vectors.h"
#include "platform/vectorised.h"

#include <gsl/gsl_fft_halfcomplex.h>
#include <gsl/gsl_fft_real.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

/* Good chains need only a few lags, each one pass; past this many, an FFT gives all the rest. */
enum { DIRECT_LAGS = 128 };

struct spread {
    double within; /* the mean of the series' variances */
    double total;  /* what the variance of the whole distribution is estimated to be */
};

VECTORISED static struct spread measure(struct series series, bool centre) {
    double n = (double)series.length, squares = 0, grand_mean = 0, between = 0;
    for (size_t k = 0; k < series.count; k++) {
        double *values = series.values + k * series.length;
        double mean = vector_mean(values, series.length), shift = centre ? mean : 0;
#pragma omp simd reduction(+ : squares) simdlen(8)
        for (size_t i = 0; i < series.length; i++) {
            squares += (values[i] - mean) * (values[i] - mean);
            values[i] -= shift;
        }
        double step = mean - grand_mean;
        grand_mean += step / (double)(k + 1);
        between += step * (mean - grand_mean);
    }
    squares /= (double)series.count;
    return (struct spread){squares / (n - 1), squares / n + between / (double)(series.count - 1)};
}

double mixing_rhat(struct series series) {
    struct spread spread = measure(series, false);
    return sqrt(spread.total / spread.within);
}

static size_t padded_length(size_t length) {
    size_t padded = 2;
    while (padded < 2 * length)
        padded *= 2;
    return padded;
}

size_t mixing_scratch_length(size_t length) {
    return 2 * padded_length(length);
}

/* Leaves the sums of lagged products at the start of `scratch`. */
static void all_lags(struct series series, double *scratch) {
    size_t n = padded_length(series.length);
    double *power = scratch, *wave = scratch + n;
    memset(power, 0, n * sizeof *power);
    for (size_t k = 0; k < series.count; k++) {
        memset(wave, 0, n * sizeof *wave);
        memcpy(wave, series.values + k * series.length, series.length * sizeof *wave);
        gsl_fft_real_radix2_transform(wave, 1, n);
        for (size_t i = 0; i < n; i++)
            power[i <= n / 2 ? i : n - i] += wave[i] * wave[i];
    }
    gsl_fft_halfcomplex_radix2_inverse(power, 1, n);
}

/* To be asked for each lag in turn. */
VECTORISED static double correlation(struct series series, struct spread spread, size_t lag,
                                     double *scratch) {
    if (lag == DIRECT_LAGS)
        all_lags(series, scratch);
    double sum = lag < DIRECT_LAGS ? 0 : scratch[lag];
    for (size_t k = 0; lag < DIRECT_LAGS && k < series.count; k++) {
        const double *values = series.values + k * series.length;
        sum += vector_dot(values, values + lag, series.length - lag);
    }
    return 1 - (spread.within - sum / (double)(series.count * series.length)) / spread.total;
}

double mixing_ess(struct series series, double *scratch) {
    double size = (double)(series.count * series.length);
    struct spread spread = measure(series, true);
    if (spread.total == 0)
        return size;
    /* Geyer's rule: pairs of lags count while their sum is positive, and may not rise. */
    double even = 1, odd = correlation(series, spread, 1, scratch), pair = INFINITY, time = -1;
    for (size_t lag = 2; lag + 2 < series.length && even + odd > 0; lag += 2) {
        pair = fmin(pair, even + odd);
        time += 2 * pair;
        even = correlation(series, spread, lag, scratch);
        odd = correlation(series, spread, lag + 1, scratch);
    }
    time += even + odd >= 0 ? even : fmax(even, 0);
    return size / fmax(time, 1 / log10(size));
}
