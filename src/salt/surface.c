#include "salt/surface.h"

#include <gsl/gsl_interp.h>
#include <math.h>

static const double B_WAVE = 4302.57, V_WAVE = 5428.55;
static const double GRID_ROUNDING = 1e-3; /* of a step */

enum { VECTOR = 8 };

double polyline_at(const struct polyline *line, double x) {
    x = fmin(fmax(x, line->x[0]), line->x[line->count - 1]);
    size_t i = gsl_interp_bsearch(line->x, x, 0, line->count - 1);
    double along = (x - line->x[i]) / (line->x[i + 1] - line->x[i]);
    return line->y[i] + along * (line->y[i + 1] - line->y[i]);
}

static bool is_at(struct axis axis, size_t i, double value) {
    return fabs(axis.first + (double)i * axis.step - value) < GRID_ROUNDING * axis.step;
}

bool grid_init(struct grid *grid, const double *phase, const double *wave, const double *values,
               size_t rows) {
    size_t width = 1;
    while (width < rows && phase[width] == phase[0])
        width++;
    size_t height = rows / width;
    if (width < 2 || height < 2 || width * height != rows)
        return false;
    double day = phase[rows - 1], red = wave[rows - 1]; /* the last of each */
    *grid = (struct grid){{phase[0], day, (day - phase[0]) / (double)(height - 1), height},
                          {wave[0], red, (red - wave[0]) / (double)(width - 1), width},
                          values};
    for (size_t i = 0; i < rows; i++)
        if (!is_at(grid->phase, i / width, phase[i]) || !is_at(grid->wave, i % width, wave[i]) ||
            !isfinite(values[i]))
            return false;
    return true;
}

double grid_at(const struct grid *grid, double phase, double wave) {
    double down, across;
    size_t row = axis_locate(grid->phase, phase, &down),
           column = axis_locate(grid->wave, wave, &across);
    const double *above = grid->values + row * grid->wave.count + column;
    const double *below = above + grid->wave.count;
    return (1 - down) * ((1 - across) * above[0] + across * above[1]) +
           down * ((1 - across) * below[0] + across * below[1]);
}

static size_t stride_of(const struct grid *template) {
    return (template->phase.count + VECTOR - 1) / VECTOR * VECTOR;
}

size_t surface_size(const struct grid *template) {
    return sizeof(struct surface) + template->wave.count * 2 * stride_of(template) * sizeof(float);
}

void surface_arrange(struct surface *surface) {
    size_t phases = surface->templates->phase.count, waves = surface->templates->wave.count;
    surface->stride = stride_of(surface->templates);
    float *next = surface->spectra;
    for (size_t j = 0; j < waves; j++)
        for (int k = 0; k < 2; k++)
            for (size_t i = 0; i < surface->stride; i++)
                *next++ = i < phases ? (float)surface->templates[k].values[i * waves + j] : 0;
}

/* The polynomial is u + Σ a_k (u^(k+1) − u), which is 1 in V. Outside its range it runs straight.
 */
double surface_colour_law(const struct surface *surface, double wave) {
    const double *range = surface->law_range;
    double inside = wave < range[0] ? range[0] : wave > range[1] ? range[1] : wave;
    double u = (inside - B_WAVE) / (V_WAVE - B_WAVE), power = u, value = u, slope = 1;
    for (size_t k = 0; k < surface->law_terms; k++) {
        slope += surface->law[k] * ((double)(k + 2) * power - 1);
        power *= u;
        value += surface->law[k] * (power - u);
    }
    return -(value + slope * (wave - inside) / (V_WAVE - B_WAVE));
}
