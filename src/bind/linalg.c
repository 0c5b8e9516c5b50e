/* vela.core.linalg. No function changes its arguments. */
#include "bind/column.h"
#include "bind/matrix.h"
#include "bind/node.h"
#include "model/product.h"
#include "model/quadratic.h"
#include "model/semiseparable.h"
#include "model/solver.h"
#include "model/symmetric.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>
#include <lapacke.h>

static const gsl_matrix *check_square(lua_State *L, int index) {
    const gsl_matrix *matrix = bind_check_matrix(L, index);
    luaL_argcheck(L, matrix->size1 == matrix->size2 && matrix->size1 > 0, index,
                  "a square matrix expected");
    return matrix;
}

static gsl_vector check_vector(lua_State *L, int index, size_t length) {
    size_t count = 0;
    const double *values = bind_check_numbers(L, index, &count);
    luaL_argcheck(L, count == length && count > 0, index, "its length is not the matrix's");
    return gsl_vector_const_view_array(values, count).vector;
}

static gsl_matrix *push_copy(lua_State *L, const gsl_matrix *matrix) {
    gsl_matrix *copy = bind_push_matrix(L, matrix->size1, matrix->size2);
    gsl_matrix_memcpy(copy, matrix);
    return copy;
}

static gsl_vector_view push_vector(lua_State *L, size_t length) {
    return gsl_vector_view_array(bind_push_numbers(L, length), length);
}

/* Pushes the two values that hold the factors. */
static gsl_matrix *push_lu(lua_State *L, const gsl_matrix *matrix, gsl_permutation *order) {
    gsl_matrix *factors = push_copy(L, matrix);
    order->size = matrix->size1;
    order->data = lua_newuserdatauv(L, order->size * sizeof *order->data, 0);
    int sign = 0;
    gsl_linalg_LU_decomp(factors, order, &sign);
    return factors;
}

static int cholesky(lua_State *L) {
    if (!symmetric_cholesky(push_copy(L, check_square(L, 1))))
        lua_pushnil(L);
    return 1;
}

static int invert(lua_State *L) {
    double ln_det = 0;
    if (!symmetric_invert(push_copy(L, check_square(L, 1)), &ln_det)) {
        lua_pushnil(L);
        return 1;
    }
    lua_pushnumber(L, ln_det);
    return 2;
}

static int invert_indefinite(lua_State *L) {
    gsl_permutation order;
    gsl_matrix *factors = push_lu(L, check_square(L, 1), &order);
    if (gsl_linalg_LU_invert(factors, &order, bind_push_matrix(L, order.size, order.size)))
        return luaL_error(L, "the matrix is singular");
    lua_pushnumber(L, gsl_linalg_LU_lndet(factors));
    return 2;
}

static int solve(lua_State *L) {
    const gsl_matrix *matrix = check_square(L, 1);
    const gsl_vector right = check_vector(L, 2, matrix->size1);
    gsl_permutation order;
    gsl_matrix *factors = push_lu(L, matrix, &order);
    gsl_vector_view solution = push_vector(L, order.size);
    if (gsl_linalg_LU_solve(factors, &order, &right, &solution.vector))
        return luaL_error(L, "the matrix is singular");
    return 1;
}

static int solve_factored(lua_State *L) {
    const gsl_matrix *lower = check_square(L, 1);
    const gsl_vector right = check_vector(L, 2, lower->size1);
    gsl_vector_view solution = push_vector(L, lower->size1);
    gsl_linalg_cholesky_solve(lower, &right, &solution.vector);
    return 1;
}

static int whitened_triangle(lua_State *L) {
    const gsl_matrix *lower = lua_isnil(L, 1) ? NULL : check_square(L, 1),
                     *given = bind_check_matrix(L, 2);
    luaL_argcheck(L,
                  (!lower || given->size2 == lower->size1) && given->size1 > 0 &&
                      given->size1 <= given->size2,
                  2, "its shape does not fit");
    gsl_matrix *vectors = push_copy(L, given);
    if (!symmetric_whitened_triangle(lower, vectors,
                                     bind_push_matrix(L, given->size1, given->size1)))
        return luaL_error(L, "not enough memory");
    return 1;
}

static int times(lua_State *L) {
    const gsl_matrix *matrix = bind_check_matrix(L, 1);
    const gsl_vector vector = check_vector(L, 2, matrix->size2);
    gsl_vector_view product = push_vector(L, matrix->size1);
    gsl_blas_dgemv(CblasNoTrans, 1, matrix, &vector, 0, &product.vector);
    return 1;
}

static int times_lower(lua_State *L) {
    const gsl_matrix *lower = check_square(L, 1);
    const gsl_vector vector = check_vector(L, 2, lower->size2);
    gsl_vector_view product = push_vector(L, lower->size1);
    gsl_vector_memcpy(&product.vector, &vector);
    gsl_blas_dtrmv(CblasLower, CblasNoTrans, CblasNonUnit, lower, &product.vector);
    return 1;
}

static int cross(lua_State *L) {
    const gsl_matrix *left = bind_check_matrix(L, 1), *right = bind_check_matrix(L, 2);
    luaL_argcheck(L, left->size2 == right->size2 && left->size1 && left->size2 && right->size1, 2,
                  "its shape does not fit");
    gsl_blas_dgemm(CblasNoTrans, CblasTrans, 1, left, right, 0,
                   bind_push_matrix(L, left->size1, right->size1));
    return 1;
}

static int transpose(lua_State *L) {
    const gsl_matrix *matrix = bind_check_matrix(L, 1);
    gsl_matrix_transpose_memcpy(bind_push_matrix(L, matrix->size2, matrix->size1), matrix);
    return 1;
}

static int spectrum(lua_State *L) {
    gsl_matrix *matrix = push_copy(L, check_square(L, 1));
    size_t order = matrix->size1;
    if (!symmetric_spectrum(matrix, push_vector(L, order).vector.data))
        return luaL_error(L, "the eigenvalues of the matrix could not be found");
    lua_createtable(L, (int)order, 0);
    for (size_t k = 0; k < order; k++) {
        gsl_vector_view direction = push_vector(L, order);
        gsl_matrix_get_row(&direction.vector, matrix, k);
        lua_rawseti(L, -2, (lua_Integer)k + 1);
    }
    return 2;
}

/* To LAPACK the rows are columns, so it leaves a direction in each row. */
static int joint_spectrum(lua_State *L) {
    const gsl_matrix *matrix = check_square(L, 1);
    gsl_matrix *base = push_copy(L, check_square(L, 2));
    luaL_argcheck(L, base->size1 == matrix->size1, 2, "its shape does not fit");
    lapack_int order = (lapack_int)base->size1;
    double *eigenvalues = bind_push_numbers(L, base->size1);
    if (LAPACKE_dsygvd(LAPACK_COL_MAJOR, 1, 'V', 'L', order, push_copy(L, matrix)->data, order,
                       base->data, order, eigenvalues) != 0)
        return luaL_error(L, "the eigenvalues of the matrix could not be found");
    return 2;
}

static int add(lua_State *L) {
    const gsl_matrix *right = bind_check_matrix(L, 3);
    gsl_matrix *sum = push_copy(L, bind_check_matrix(L, 2));
    gsl_matrix_scale(sum, luaL_checknumber(L, 1));
    return gsl_matrix_add(sum, right) ? luaL_argerror(L, 3, "its shape does not fit") : 1;
}

static int defects(lua_State *L) {
    gsl_matrix *matrix = push_copy(L, check_square(L, 1));
    size_t order = matrix->size1;
    gsl_matrix *directions = bind_push_matrix(L, order, order);
    double *eigenvalues = bind_push_numbers(L, order);
    int count = symmetric_defects(matrix, eigenvalues, directions);
    if (count < 0)
        return luaL_error(L, "the eigenvalues of the matrix could not be found");
    lua_createtable(L, count, 0);
    for (int k = 0; k < count; k++) {
        lua_createtable(L, 0, 2);
        lua_pushboolean(L, eigenvalues[k] > -SYMMETRIC_SINGULAR);
        lua_setfield(L, -2, "singular");
        gsl_vector_view direction = push_vector(L, order);
        gsl_matrix_get_row(&direction.vector, directions, (size_t)k);
        lua_setfield(L, -2, "direction");
        lua_rawseti(L, -2, k + 1);
    }
    return 1;
}

static int quadratic_node(lua_State *L) {
    const gsl_matrix *precision = check_square(L, 1);
    struct node *node = bind_push_node(L, &quadratic_form);
    node->data = quadratic_form_new(precision);
    return node->data ? 1 : luaL_error(L, "not enough memory");
}

static int product_node(lua_State *L) {
    const gsl_matrix *matrix = bind_check_matrix(L, 1);
    struct node *node = bind_push_node(L, &semiseparable_product);
    if (!(node->data = semiseparable_new(matrix)))
        *node = (struct node){.type = &matrix_product, .data = matrix_product_new(matrix)};
    return node->data ? 1 : luaL_error(L, "not enough memory");
}

static int solver_node(lua_State *L) {
    bind_push_node(L, &solver_node_type);
    return 1;
}

LUA_MODULE(core, linalg) {
    static const luaL_Reg functions[] = {{"cholesky", cholesky},
                                         {"invert", invert},
                                         {"invert_indefinite", invert_indefinite},
                                         {"solve", solve},
                                         {"solve_factored", solve_factored},
                                         {"whitened_triangle", whitened_triangle},
                                         {"times", times},
                                         {"times_lower", times_lower},
                                         {"cross", cross},
                                         {"transpose", transpose},
                                         {"spectrum", spectrum},
                                         {"joint_spectrum", joint_spectrum},
                                         {"add", add},
                                         {"defects", defects},
                                         {"quadratic_node", quadratic_node},
                                         {"product_node", product_node},
                                         {"solver_node", solver_node},
                                         {0}};
    luaL_newlib(L, functions);
    return 1;
}
