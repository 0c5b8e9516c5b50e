#include "salt/filter.h"

#include <gsl/gsl_spline.h>
#include <math.h>

/* SNANA's own step, so that its curves are taken as they stand. */
static const double WIDEST_STEP = 10;
/* Over the square of the wavelength, this is 3631 Jy in erg/s/cm²/Å. */
static const double AB_SPECTRUM = 0.10884806;
/* The templates' unit, and the offset that makes mB = 10.635 − 2.5 log10 x0. */
static const double TEMPLATE_UNIT = 1e-12, TEMPLATE_OFFSET = 0.27;
static const double ZERO_POINT = 27.5;

static size_t steps_of(const struct polyline *line) {
    return (size_t)ceil((line->x[line->count - 1] - line->x[0]) / WIDEST_STEP);
}

size_t filter_size(const struct calibration *calibration) {
    size_t most = steps_of(&calibration->transmission) + 1;
    return sizeof(struct filter) + most * sizeof(struct sample);
}

/* Beyond its knots the spline runs straight. */
static double dust_at(const gsl_spline *spline, double wave) {
    double inside = fmin(fmax(wave, spline->x[0]), spline->x[spline->size - 1]);
    return gsl_spline_eval(spline, inside, NULL) +
           (wave - inside) * gsl_spline_eval_deriv(spline, inside, NULL);
}

bool filter_init(struct filter *filter, const struct calibration *calibration) {
    const struct polyline *curve = &calibration->transmission, *standard = &calibration->standard;
    gsl_spline *dust = gsl_spline_alloc(gsl_interp_cspline, calibration->dust.count);
    if (!dust)
        return false;
    gsl_spline_init(dust, calibration->dust.x, calibration->dust.y, calibration->dust.count);
    size_t steps = steps_of(curve);
    double step = (curve->x[curve->count - 1] - curve->x[0]) / (double)steps;
    double area = 0, photons = 0, standard_flux = 0;
    filter->count = 0;
    for (size_t i = 0; i <= steps; i++) {
        double wave = curve->x[0] + (double)i * step;
        double passed = polyline_at(curve, wave) * (i == 0 || i == steps ? 0.5 : 1);
        if (passed <= 0)
            continue;
        wave += calibration->shift;
        double spectrum = standard->count ? polyline_at(standard, wave) : AB_SPECTRUM / wave / wave;
        filter->samples[filter->count++] =
            (struct sample){wave, passed * wave, dust_at(dust, wave)};
        area += passed;
        photons += passed * wave;
        standard_flux += spectrum * passed * wave;
    }
    double magnitudes = ZERO_POINT - TEMPLATE_OFFSET - calibration->magnitude;
    filter->unit = TEMPLATE_UNIT * exp(PER_MAGNITUDE * magnitudes) / standard_flux;
    filter->mean_wave = photons / area;
    filter->mean_dust = dust_at(dust, filter->mean_wave);
    gsl_spline_free(dust);
    return true;
}
