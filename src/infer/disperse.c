#include "infer/method.h"

#include <gsl/gsl_randist.h>
#include <math.h>

enum { MOST_TRIES = 200 };

double disperse(const struct step *step, double spread, double *position, double *spare) {
    const struct tuning *tuning = step->tuning;
    /* A Gaussian would fall by spread² dimension / 2. */
    double lowest = probe_evaluate(step->probe, tuning->mode, NULL) -
                    spread * spread * (2 * (double)tuning->dimension + 10);
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        for (size_t i = 0; i < tuning->dimension; i++)
            spare[i] = gsl_ran_gaussian_ziggurat(step->random, spread * pow(0.9, tries));
        metric_colour(&tuning->metric, spare, position);
        for (size_t i = 0; i < tuning->dimension; i++)
            position[i] += tuning->mode[i];
        double value = probe_evaluate(step->probe, position, NULL);
        if (value > lowest)
            return value;
    }
    if (step->probe->outcome == OUTCOME_OK)
        step->probe->outcome = OUTCOME_NO_START;
    return -INFINITY;
}
