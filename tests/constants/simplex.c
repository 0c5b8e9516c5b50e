/* The simplex method on the dual programme, which has a row a term and a column a demand, and is
 * feasible at zero. The coefficients are the prices of its slack columns. */
#include "constants.h"

#include <math.h>

#define ROUNDING 1e-9

static void eliminate(struct demand *column, const struct demand *pivot, int row) {
    double share = column->terms[row] / pivot->terms[row];
    for (int j = 0; j < TERMS; j++)
        column->terms[j] = j == row ? share : column->terms[j] - share * pivot->terms[j];
    column->least -= share * pivot->least;
}

static int tightest_row(const struct demand *pivot, const struct demand *budget) {
    int row = 0;
    double least = INFINITY;
    for (int j = 0; j < TERMS; j++)
        if (pivot->terms[j] > ROUNDING && budget->terms[j] / pivot->terms[j] < least) {
            least = budget->terms[j] / pivot->terms[j];
            row = j;
        }
    return row;
}

void cheapest(struct demand *demands, size_t count, const double *costs, double *coefficients) {
    struct demand slack[TERMS] = {0}, budget = {0};
    for (int j = 0; j < TERMS; j++) {
        slack[j].terms[j] = 1;
        budget.terms[j] = costs[j];
    }
    for (;;) {
        struct demand pivot = {0};
        for (size_t i = 0; i < count + TERMS; i++) {
            const struct demand *column = i < count ? &demands[i] : &slack[i - count];
            pivot = column->least > pivot.least ? *column : pivot;
        }
        if (pivot.least < ROUNDING)
            break;
        int row = tightest_row(&pivot, &budget);
        for (size_t i = 0; i < count + TERMS; i++)
            eliminate(i < count ? &demands[i] : &slack[i - count], &pivot, row);
        eliminate(&budget, &pivot, row);
    }
    for (int j = 0; j < TERMS; j++)
        coefficients[j] = fmax(0, -slack[j].least);
}
