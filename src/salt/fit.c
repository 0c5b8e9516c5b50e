#include "salt/fit.h"

#include "platform/vectorised.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double DETECTION = 3;               /* errors above zero */
static const double ROUGH_WINDOW[2] = {-20, 60}; /* the phases of the first two passes */
static const double ROUGH_ERROR = 0.05;          /* of a band's greatest flux, in those passes */
static const double T0_PRIOR = 10;               /* days about the start of a pass */
static const double LONGEST_STEP[PARAMETERS] = {3, 0.7, 1, 0.3};
/* By how much χ² could still fall: when a descent stops, and when it has failed. */
static const double SETTLED = 1e-6, UNSETTLED = 0.1;
/* A parameter is unconstrained if the others leave less than this of its curvature. */
static const double SINGULAR = 1e-10;
/* A second minimum counts if it is three errors away, and is excluded by less than two. */
static const double APART = 9, RIVAL_CHI2 = 4;
static const double RIVAL_STARTS[] = {-10, -4, 4, 10}; /* rest-frame days from t0 */

enum { MOST_STEPS = 60, MOST_HALVINGS = 12, ROUGH_PASSES = 2, PASSES = 4 };

/* A point's vector holds the model's slopes, then its residual, then the errors that it shares with
 * all points and with its band. Weighted sums of their products are all that a fit needs. */
enum { RESIDUAL = PARAMETERS, DUST, SHARED, ENTRIES, PADDED = 8 };
struct products {
    double of[ENTRIES][PADDED];
};

struct channel {
    struct band band;
    double brightest;
    struct products products;
};

struct point {
    double time, flux, error;
    size_t row;
    struct channel *channel;
    bool is_kept;
    double weight, dust, shared; /* fixed for a pass */
};

struct fitter {
    const struct light_curve *curve;
    struct channel *channels;
    struct point *points; /* in order of time */
    size_t channel_count, count;
    double prior_t0;
};

struct place {
    double parameters[PARAMETERS];
    struct products products; /* with the shared errors eliminated; χ² is among them */
    struct products solved;   /* with the parameters eliminated too */
};

static double square(double x) {
    return x * x;
}

static double chi2_of(const struct products *products) {
    return products->of[RESIDUAL][RESIDUAL];
}

static double gain_of(const struct place *place) {
    return chi2_of(&place->products) - chi2_of(&place->solved);
}

bool survey_uses(const struct survey *survey, const struct filter *filter, double z) {
    double rest = filter->mean_wave / (1 + z);
    return rest > survey->wavelengths[0] && rest < survey->wavelengths[1];
}

size_t fit_space(const struct light_curve *curve) {
    return curve->survey->count * sizeof(struct channel) + curve->count * sizeof(struct point);
}

/* The sweep operator minimises χ² over one coefficient. Sweeping a shared error of unit variance is
 * Woodbury's identity, so a fit costs a constant for each point where a Cholesky factor would cost
 * n². Sweeping the parameters leaves their step, and minus their covariance. */
static void sweep(struct products *products, int k) {
    double(*a)[PADDED] = products->of, inverse = 1 / a[k][k], row[ENTRIES];
    memcpy(row, a[k], sizeof row);
    for (int i = 0; i < ENTRIES; i++)
        for (int j = 0; j < ENTRIES; j++)
            a[i][j] -= row[i] * inverse * row[j];
    for (int i = 0; i < ENTRIES; i++)
        a[i][k] = a[k][i] = row[i] * inverse;
    a[k][k] = -inverse;
}

VECTORISED static void add_products(struct products *sums, const double vector[PADDED],
                                    double weight) {
    for (int i = 0; i < ENTRIES; i++) {
        double weighted = weight * vector[i];
#pragma omp simd
        for (int j = 0; j < PADDED; j++)
            sums->of[i][j] += weighted * vector[j];
    }
}

static void set_bands(const struct fitter *fitter, const double parameters[PARAMETERS]) {
    for (size_t b = 0; b < fitter->channel_count; b++)
        band_set(&fitter->channels[b].band, parameters);
}

static void evaluate(const struct fitter *fitter, struct place *place) {
    set_bands(fitter, place->parameters);
    for (size_t b = 0; b < fitter->channel_count; b++)
        fitter->channels[b].products = (struct products){.of[SHARED][SHARED] = 1};
    for (const struct point *p = fitter->points; p < fitter->points + fitter->count; p++) {
        if (!p->is_kept)
            continue;
        double vector[PADDED] = {[DUST] = p->dust, [SHARED] = p->shared};
        vector[RESIDUAL] = p->flux - band_flux(&p->channel->band, p->time, vector);
        add_products(&p->channel->products, vector, p->weight);
    }
    place->products = (struct products){.of[DUST][DUST] = 1};
    for (size_t b = 0; b < fitter->channel_count; b++) {
        struct products *own = &fitter->channels[b].products;
        sweep(own, SHARED);
        for (int i = 0; i < SHARED; i++)
            for (int j = 0; j < SHARED; j++)
                place->products.of[i][j] += own->of[i][j];
    }
    sweep(&place->products, DUST);
    double prior[PADDED] = {[T0] = 1, [RESIDUAL] = fitter->prior_t0 - place->parameters[T0]};
    add_products(&place->products, prior, 1 / square(T0_PRIOR));
}

/* False if a parameter is unconstrained. */
static bool solve(struct place *place) {
    place->solved = place->products;
    for (int k = 0; k < PARAMETERS; k++) {
        if (!(place->solved.of[k][k] > SINGULAR * place->products.of[k][k]))
            return false;
        sweep(&place->solved, k);
    }
    return true;
}

/* Goes as much of a step as lowers χ², halving it until some does. */
static bool advance(const struct fitter *fitter, struct place *place) {
    double *step = place->solved.of[RESIDUAL], excess = 1;
    for (int k = 0; k < PARAMETERS; k++)
        excess = fmax(excess, fabs(step[k]) / LONGEST_STEP[k]);
    for (int halvings = 0; halvings < MOST_HALVINGS; halvings++) {
        struct place trial;
        for (int k = 0; k < PARAMETERS; k++)
            trial.parameters[k] = place->parameters[k] + ldexp(step[k] / excess, -halvings);
        evaluate(fitter, &trial);
        if (chi2_of(&trial.products) < chi2_of(&place->products)) {
            *place = trial;
            return true;
        }
    }
    return false;
}

/* Gauss-Newton; GSL's needs whitened residuals, which the sweeps never form. False as for solve. */
static bool descend(const struct fitter *fitter, struct place *place) {
    evaluate(fitter, place);
    for (int steps = 0; solve(place); steps++)
        if (gain_of(place) < SETTLED || steps == MOST_STEPS || !advance(fitter, place))
            return true;
    return false;
}

static int by_time(const void *first, const void *second) {
    const struct point *a = first, *b = second;
    return a->time == b->time ? (a->row > b->row) - (a->row < b->row) : a->time > b->time ? 1 : -1;
}

/* Takes the points of the bands that the survey uses. */
static void gather(struct fitter *fitter, const struct surface *surface) {
    const struct light_curve *curve = fitter->curve;
    for (size_t i = 0; i < curve->count; i++) {
        const struct filter *filter = curve->survey->filters[(size_t)curve->filters[i] - 1];
        if (!survey_uses(curve->survey, filter, curve->z))
            continue;
        struct channel *channel = fitter->channels, *end = channel + fitter->channel_count;
        while (channel < end && channel->band.filter != filter)
            channel++;
        if (channel == end) {
            fitter->channel_count++;
            band_init(&channel->band, surface, filter, curve->z, curve->mwebv);
            band_expand(&channel->band, 0);
            channel->brightest = -INFINITY;
        }
        channel->brightest = fmax(channel->brightest, curve->fluxes[i]);
        fitter->points[fitter->count++] = (struct point){.time = curve->times[i],
                                                         .flux = curve->fluxes[i],
                                                         .error = curve->errors[i],
                                                         .row = i,
                                                         .channel = channel};
    }
    qsort(fitter->points, fitter->count, sizeof *fitter->points, by_time);
}

static double variance_of(const struct fitter *fitter, const struct point *p, bool is_rough) {
    return square(p->error) + square(fitter->curve->survey->floor * p->flux) +
           (is_rough ? square(ROUGH_ERROR * p->channel->brightest) : 0);
}

/* Gives the signal-to-noise of the mean light curve that peaks on this date, and its best x0. The
 * nearest of the surface's phases is close enough. */
static double match(const struct fitter *fitter, double t0, double *x0) {
    const struct band *any = &fitter->channels->band;
    struct axis phases = any->surface->templates->phase;
    double rate = 1 / (any->dilation * phases.step), origin = 0.5 - phases.first / phases.step;
    double overlap = 0, norm = 0;
    for (const struct point *p = fitter->points; p < fitter->points + fitter->count; p++) {
        double place = origin + (p->time - t0) * rate;
        if (place >= (double)phases.count)
            break;
        double shape = p->channel->band.flux[place > 0 ? (int)place : 0];
        overlap += p->weight * shape * p->flux;
        norm += p->weight * shape * shape;
    }
    *x0 = overlap / norm;
    return overlap / sqrt(norm);
}

/* Tries every second day from 30 before a detection to 10 after, but none over four days before the
 * first: there the mean curve's tail would match any decline. False if nothing matches. */
static bool find_start(struct fitter *fitter, double parameters[PARAMETERS]) {
    set_bands(fitter, (double[PARAMETERS]){0});
    for (struct point *p = fitter->points; p < fitter->points + fitter->count; p++)
        p->weight = 1 / variance_of(fitter, p, true);
    double best = 0, earliest = -INFINITY;
    for (const struct point *p = fitter->points; p < fitter->points + fitter->count; p++) {
        if (p->flux <= DETECTION * p->error)
            continue;
        earliest = isinf(earliest) ? p->time - 4 : earliest;
        for (int days = -30; days <= 10; days += 2) {
            double t0 = 2 * rint(p->time / 2) + days, x0 = 0;
            double score = t0 < earliest ? 0 : match(fitter, t0, &x0);
            earliest = fmax(earliest, t0 + 1);
            if (score > best) {
                best = score;
                parameters[T0] = t0;
                parameters[LN_X0] = log(x0);
            }
        }
    }
    return best > 0;
}

static double phase_of(const struct fitter *fitter, const struct point *p, double t0) {
    return (p->time - t0) / (1 + fitter->curve->z);
}

/* Gives the problem, if they cannot make a fit. */
static const char *choose_points(struct fitter *fitter, const double parameters[PARAMETERS],
                                 const double window[2], double clip) {
    set_bands(fitter, parameters);
    size_t kept = 0, detections = 0;
    const struct channel *first = NULL;
    bool has_two_bands = false;
    for (struct point *p = fitter->points; p < fitter->points + fitter->count; p++) {
        double phase = phase_of(fitter, p, parameters[T0]);
        p->is_kept = phase > window[0] && phase < window[1];
        if (p->is_kept && isfinite(clip)) {
            double flux = band_flux(&p->channel->band, p->time, (double[PARAMETERS]){0});
            double error = flux * band_scatter(&p->channel->band, p->time, 0).own_and_shared;
            double variance = variance_of(fitter, p, false) + square(error);
            p->is_kept = square(p->flux - flux) <= clip * variance;
        }
        if (!p->is_kept)
            continue;
        kept++;
        detections += p->flux > DETECTION * p->error;
        first = first ? first : p->channel;
        has_two_bands |= p->channel != first;
    }
    if (kept <= PARAMETERS)
        return "too_few_points";
    return !has_two_bands ? "one_band" : detections ? NULL : "no_detection";
}

/* Errors that followed the model would pull it towards greater errors, so a pass fixes them. */
static void begin_pass(struct fitter *fitter, const double parameters[PARAMETERS], bool is_rough) {
    for (size_t b = 0; b < fitter->channel_count; b++) {
        struct band *band = &fitter->channels[b].band;
        if (fabs(parameters[COLOUR] - band->pivot_colour) > SERIES_REACH)
            band_expand(band, parameters[COLOUR]);
    }
    set_bands(fitter, parameters);
    fitter->prior_t0 = parameters[T0];
    for (struct point *p = fitter->points; p < fitter->points + fitter->count; p++) {
        if (!p->is_kept)
            continue;
        const struct band *band = &p->channel->band;
        double flux = band_flux(band, p->time, (double[PARAMETERS]){0});
        struct scatter scatter = band_scatter(band, p->time, is_rough ? 0 : parameters[X1]);
        p->shared = is_rough ? 0 : flux * scatter.shared;
        p->dust = is_rough ? 0 : flux * scatter.dust;
        double own = square(flux * scatter.own_and_shared) - square(p->shared);
        p->weight = 1 / (variance_of(fitter, p, is_rough) + own);
    }
}

static bool has_rival(const struct fitter *fitter, const struct place *best) {
    for (size_t s = 0; s < sizeof RIVAL_STARTS / sizeof *RIVAL_STARTS; s++) {
        struct place rival = *best;
        rival.parameters[T0] += RIVAL_STARTS[s] * (1 + fitter->curve->z);
        descend(fitter, &rival);
        double apart = 0;
        for (int i = 0; i < PARAMETERS; i++)
            for (int j = 0; j < PARAMETERS; j++)
                apart += (rival.parameters[i] - best->parameters[i]) * best->products.of[i][j] *
                         (rival.parameters[j] - best->parameters[j]);
        if (apart > APART && chi2_of(&rival.products) < chi2_of(&best->products) + RIVAL_CHI2)
            return true;
    }
    return false;
}

/* Gives the problem, if it finds no minimum. */
static const char *run_passes(struct fitter *fitter, struct place *place) {
    const struct survey *survey = fitter->curve->survey;
    if (fitter->count == 0)
        return "no_usable_band";
    if (!find_start(fitter, place->parameters))
        return "no_detection";
    const char *problem = choose_points(fitter, place->parameters, ROUGH_WINDOW, INFINITY);
    for (int pass = 0; pass < PASSES && !problem; pass++) {
        begin_pass(fitter, place->parameters, pass < ROUGH_PASSES);
        if (!descend(fitter, place))
            return "unconstrained";
        if (pass == ROUGH_PASSES - 1)
            problem = choose_points(fitter, place->parameters, survey->window, survey->clip);
    }
    return problem;
}

struct fit fit_light_curve(const struct surface *surface, const struct light_curve *curve,
                           bool seeks_second_minimum, void *space, double *kept) {
    struct fitter fitter = {.curve = curve, .channels = space};
    fitter.points = (struct point *)(fitter.channels + curve->survey->count);
    gather(&fitter, surface);
    struct place place = {0};
    struct fit fit = {.problem = run_passes(&fitter, &place)};
    for (int i = 0; i < RESULTS; i++)
        fit.results[i] = NAN;
    if (fit.problem)
        return fit;
    double excess = place.parameters[COLOUR] - fitter.channels->band.pivot_colour;
    if (gain_of(&place) > UNSETTLED || fabs(excess) > 2 * SERIES_REACH)
        fit.problem = "no_convergence";
    else if (seeks_second_minimum && has_rival(&fitter, &place))
        fit.problem = "two_minima";
    memcpy(fit.results, place.parameters, sizeof place.parameters);
    for (int i = 0; i < PARAMETERS * PARAMETERS; i++)
        fit.results[PARAMETERS + i] = -place.solved.of[i / PARAMETERS][i % PARAMETERS];
    fit.results[CHI2] = chi2_of(&place.products);
    fit.results[POINTS] = 0;
    for (const struct point *p = fitter.points; p < fitter.points + fitter.count; p++) {
        if (!p->is_kept)
            continue;
        fit.results[POINTS]++;
        fit.results[LAST_PHASE] = phase_of(&fitter, p, place.parameters[T0]);
        fit.results[FIRST_PHASE] = fmin(fit.results[FIRST_PHASE], fit.results[LAST_PHASE]);
        if (kept)
            kept[p->row] = 1;
    }
    return fit;
}
