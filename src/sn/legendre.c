#include "sn/legendre.h"

#include <gsl/gsl_integration.h>

/* Their sum is at most LEGENDRE_STORED. With fewer than six, the plain fall of a thin dust would
 * err the same way in every row. */
static const size_t sizes[] = {6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16, 17,  18,
                               19, 20, 22, 24, 26, 28, 32, 40, 48, 64, 96, 128, LEGENDRE_MOST};

bool legendre_init(struct legendre *rules) {
    struct legendre_node *next = rules->nodes;
    size_t wanted = 0;
    for (size_t k = 0; k < sizeof sizes / sizeof *sizes; k++) {
        gsl_integration_glfixed_table *table = gsl_integration_glfixed_table_alloc(sizes[k]);
        if (!table)
            return false;
        for (size_t i = 0; i < sizes[k]; i++) {
            double position, weight;
            gsl_integration_glfixed_point(0, 1, i, &position, &weight, table);
            next[i] = (struct legendre_node){position, weight, (float)position, (float)weight};
        }
        gsl_integration_glfixed_table_free(table);
        while (wanted <= sizes[k])
            rules->at_least[wanted++] = (struct legendre_rule){next, next + sizes[k]};
        next += sizes[k];
    }
    return true;
}
