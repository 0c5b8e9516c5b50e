#include "sn/distance.h"

#include <stdlib.h>
#include <string.h>

enum { Q0, J0 };

/* The luminosity distance in units of c z / H0. */
static double series(double z, double q0, double j0) {
    return 1 + (1 - q0) * z / 2 - (1 - q0 - 3 * q0 * q0 + j0) * z * z / 6;
}

static void forward(const struct call *call) {
    const double *z = call->data;
    double q0 = call->inputs[Q0].value[0], j0 = call->inputs[J0].value[0];
    for (size_t i = 0; i < call->output.length; i++) {
        double factor = series(z[i], q0, j0);
        if (!(factor > 0)) {
            distance_reject(call);
            return;
        }
        call->output.value[i] = distance_modulus(z[i] * factor);
    }
}

static void backward(const struct call *call) {
    if (isinf(call->output.value[0]))
        return;
    const double *z = call->data;
    double q0 = call->inputs[Q0].value[0], j0 = call->inputs[J0].value[0];
    double linear = 0, quadratic = 0; /* adjoints of the coefficients of z and z^2 */
    for (size_t i = 0; i < call->output.length; i++) {
        double weight =
            DISTANCE_MAGNITUDES_PER_E_FOLD * call->output.adjoint[i] * z[i] / series(z[i], q0, j0);
        linear += weight;
        quadratic += weight * z[i];
    }
    if (call->inputs[Q0].adjoint)
        call->inputs[Q0].adjoint[0] += quadratic * (1 + 6 * q0) / 6 - linear / 2;
    if (call->inputs[J0].adjoint)
        call->inputs[J0].adjoint[0] -= quadratic / 6;
}

const struct node_type distance_kinematic = {
    .forward = forward, .backward = backward, .free = free};

void *distance_kinematic_new(const double *z, size_t count) {
    double *copy = malloc(count * sizeof *copy);
    return copy ? memcpy(copy, z, count * sizeof *copy) : NULL;
}
