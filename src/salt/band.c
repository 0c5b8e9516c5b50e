#include "salt/band.h"

#include "platform/vectorised.h"

#include <math.h>
#include <string.h>

static const double DUST_ERROR = 1.0 / 6;   /* of the Milky Way's E(B−V) */
static const double LEAST_SCATTER = 0.005;  /* mag */
static const double MENDED_VARIANCE = 1e-4; /* SALT2's, where its maps give a negative one */
static const double FADING_DAYS = 3;        /* the last, whose rate goes on beyond the surface */

void band_init(struct band *band, const struct surface *surface, const struct filter *filter,
               double z, double mwebv) {
    band->surface = surface;
    band->filter = filter;
    band->dilation = 1 + z;
    band->mwebv = mwebv;
    band->rest_wave = filter->mean_wave / band->dilation;
    band->dispersion = polyline_at(&surface->dispersion, band->rest_wave);
    band->dust_error = -expm1(-PER_MAGNITUDE * DUST_ERROR * mwebv * filter->mean_dust);
    band->pivot_law = surface_colour_law(surface, band->rest_wave);
}

/* Adds the spectra at a wavelength, which lies `along` the step from `before`, to every sum. */
VECTORISED static void add_spectra(struct band *band, const float *before, float along,
                                   const float weights[SERIES_TERMS + 1]) {
    size_t width = 2 * band->surface->stride;
#pragma omp simd
    for (size_t i = 0; i < width; i++) {
        float spectrum = before[i] + along * (before[i + width] - before[i]);
#pragma GCC unroll 6
        for (int n = 0; n <= SERIES_TERMS; n++)
            band->sums[n][i] += weights[n] * spectrum;
    }
}

void band_expand(struct band *band, double colour) {
    const struct surface *surface = band->surface;
    struct axis waves = surface->templates->wave;
    band->pivot_colour = colour;
    band->photons = 0;
    memset(band->sums, 0, sizeof band->sums);
    for (size_t i = 0; i < band->filter->count; i++) {
        const struct sample *sample = &band->filter->samples[i];
        double wave = sample->wave / band->dilation, along;
        if (!(wave > waves.first && wave < waves.last))
            continue;
        double law = surface_colour_law(surface, wave);
        double extinction = band->mwebv * sample->dust + colour * law;
        double term = sample->photons * exp(-PER_MAGNITUDE * extinction);
        float weights[SERIES_TERMS + 1] = {[SERIES_TERMS] = (float)sample->photons};
        for (int n = 0; n < SERIES_TERMS; n++) {
            weights[n] = (float)term;
            term *= -PER_MAGNITUDE * (law - band->pivot_law) / (n + 1);
        }
        size_t node = axis_locate(waves, wave, &along);
        add_spectra(band, surface->spectra + node * 2 * surface->stride, (float)along, weights);
        band->photons += sample->photons;
    }
}

VECTORISED static void sum_series(struct band *band, double scale, double x1, double excess) {
    size_t stride = band->surface->stride;
    double fading = PER_MAGNITUDE * band->pivot_law;
#pragma omp simd
    for (size_t i = 0; i < stride; i++) {
        double flux = 0, per_x1 = 0, per_colour = 0;
#pragma GCC unroll 5
        for (int n = SERIES_TERMS - 1; n >= 0; n--) {
            double second = band->sums[n][stride + i];
            per_colour = per_colour * excess + flux;
            flux = flux * excess + band->sums[n][i] + x1 * second;
            per_x1 = per_x1 * excess + second;
        }
        band->flux[i] = scale * flux;
        band->per_x1[i] = scale * per_x1;
        band->per_colour[i] = scale * (per_colour - fading * flux);
    }
}

void band_set(struct band *band, const double parameters[PARAMETERS]) {
    double excess = parameters[COLOUR] - band->pivot_colour;
    double amplitude = exp(parameters[LN_X0] - PER_MAGNITUDE * excess * band->pivot_law);
    band->t0 = parameters[T0];
    sum_series(band, amplitude * band->filter->unit / band->dilation, parameters[X1], excess);
}

/* The four phases of a Catmull-Rom spline, their weights, and the slopes of those in phase. */
struct stencil {
    size_t nodes[4];
    double weights[4], slopes[4];
};

/* Beyond the ends the spline is constant. */
static inline struct stencil stencil_at(struct axis phases, double phase) {
    double u, rate = phase > phases.first && phase < phases.last ? 1 / phases.step : 0;
    size_t i = axis_locate(phases, phase, &u);
    return (struct stencil){{i > 0 ? i - 1 : i, i, i + 1, i + 2 < phases.count ? i + 2 : i + 1},
                            {((1 - u / 2) * u - 0.5) * u, (1.5 * u - 2.5) * u * u + 1,
                             ((2 - 1.5 * u) * u + 0.5) * u, (u - 1) * u * u / 2},
                            {rate * ((2 - 1.5 * u) * u - 0.5), rate * (4.5 * u - 5) * u,
                             rate * ((4 - 4.5 * u) * u + 0.5), rate * (1.5 * u - 1) * u}};
}

static double flux_at(const struct band *band, double phase, double slopes[PARAMETERS]) {
    struct stencil stencil = stencil_at(band->surface->templates->phase, phase);
    double flux = 0, per_day = 0, per_x1 = 0, per_colour = 0;
#pragma GCC unroll 4
    for (int k = 0; k < 4; k++) {
        size_t i = stencil.nodes[k];
        flux += stencil.weights[k] * band->flux[i];
        per_day += stencil.slopes[k] * band->flux[i];
        per_x1 += stencil.weights[k] * band->per_x1[i];
        per_colour += stencil.weights[k] * band->per_colour[i];
    }
    slopes[T0] = -per_day / band->dilation;
    slopes[LN_X0] = flux;
    slopes[X1] = per_x1;
    slopes[COLOUR] = per_colour;
    return flux;
}

double band_flux(const struct band *band, double time, double slopes[PARAMETERS]) {
    double phase = (time - band->t0) / band->dilation, end = band->surface->templates->phase.last;
    double flux = flux_at(band, phase, slopes);
    if (phase <= end || flux <= 0)
        return flux;
    /* From here on it is flux × exp(−spans × |ratio − 1|). */
    double earlier[PARAMETERS], ratio = flux_at(band, end - FADING_DAYS, earlier) / flux;
    double spans = (phase - end) / FADING_DAYS, left = exp(-spans * fabs(ratio - 1));
    for (int k = LN_X0; k < PARAMETERS; k++)
        slopes[k] =
            left * (slopes[k] - copysign(spans, ratio - 1) * (earlier[k] - ratio * slopes[k]));
    slopes[T0] = left * flux * fabs(ratio - 1) / FADING_DAYS / band->dilation;
    return left * flux;
}

/* The part that is independent from point to point. */
static double own_scatter(const struct band *band, double phase, double x1) {
    const struct surface *surface = band->surface;
    struct stencil stencil = stencil_at(surface->templates->phase, phase);
    const float *plain = band->sums[SERIES_TERMS];
    double first = 0, second = 0, wave = band->rest_wave;
    for (int k = 0; k < 4; k++) {
        first += stencil.weights[k] * plain[stencil.nodes[k]];
        second += stencil.weights[k] * plain[surface->stride + stencil.nodes[k]];
    }
    double mean = fmax(fabs(first + x1 * second) / band->photons, 1e-30);
    double variance = grid_at(&surface->variance_0, phase, wave) +
                      2 * x1 * grid_at(&surface->covariance_01, phase, wave) +
                      x1 * x1 * grid_at(&surface->variance_1, phase, wave);
    if (!surface->scaling.values)
        return sqrt(fabs(variance)) / mean;
    return grid_at(&surface->scaling, phase, wave) * fabs(first) / band->photons *
           sqrt(variance < 0 ? MENDED_VARIANCE : variance) / mean;
}

struct scatter band_scatter(const struct band *band, double time, double x1) {
    double own = own_scatter(band, (time - band->t0) / band->dilation, x1);
    double variance = own * own + band->dispersion * band->dispersion;
    double sigma = fmax(sqrt(variance), PER_MAGNITUDE * LEAST_SCATTER), fraction = -expm1(-sigma);
    return (struct scatter){fraction, fraction * band->dispersion / sigma, band->dust_error};
}
