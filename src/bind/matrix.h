/* Matrices as Lua values. Their entries live in the userdata, row by row, with no gaps. */
#pragma once

#include "bind/bind.h"

#include <gsl/gsl_matrix_double.h>

/* Pushes a matrix of zeros. */
gsl_matrix *bind_push_matrix(lua_State *L, size_t rows, size_t columns);

/* Do not write to an argument: it may be the covariance that several tables share. */
gsl_matrix *bind_check_matrix(lua_State *L, int index);
