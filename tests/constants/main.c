#include "constants.h"

#include <stdio.h>

/* With any argument it prints tail_series.h, and else fitted.h. */
int main(int count, char **arguments) {
    (void)arguments;
    puts("/* Written by `make constants`; tests/constants says how each is found. */\n"
         "#pragma once\n\n"
         "/* clang-format off */");
    if (count > 1) {
        print_full_series();
    } else {
        print_series();
        print_counts();
    }
    puts("/* clang-format on */");
    return 0;
}
