#include "constants.h"

#include <stdio.h>

int main(void) {
    puts("/* Written by `make constants`; tests/constants says how each is found. */\n"
         "#pragma once\n\n"
         "/* clang-format off */");
    print_series();
    print_counts();
    puts("/* clang-format on */");
    return 0;
}
