/* Written by `make constants`; tests/constants says how each is found. */
#pragma once

/* clang-format off */
/* (2^r - 1) / r for |r| <= 1/2, and Phi(-x) exp(x^2 / 2) / t in powers of t = 4 / (4 + x). */
static const double EXP2_SERIES[] = {
    0.69314718803, 0.24022650761, 0.05550357114, 0.00961808256,
    0.00133908634, 0.00015453163};
static const double TAIL_SERIES[] = {
    0.09973557051, 0.09973545269, 0.09350782213, 0.08092394501,
    0.06463609410, 0.03636055164, 0.05009300050, -0.06078649393,
    0.11024469412, -0.12464849910, 0.06145113223, -0.01125327023};
/* The same for floats. */
static const double SHORT_EXP2_SERIES[] = {
    0.69314718056, 0.24022349038, 0.05550381014, 0.00966636852,
    0.00133813025};
static const double SHORT_TAIL_SERIES[] = {
    0.09973571551, 0.09971207973, 0.09411943726, 0.07487890666,
    0.09359426643, -0.03630556845, 0.13785037749, -0.07188989747,
    0.00830454092};
/* How much further out a gamma distribution's tail lies, for each power of E. */
static const double DEPTH_PER_POWER = 2.6;
/* The coefficients of nodes_needed, for any dust and for exponential dust. */
static const double DENSITY_NODES[][5] = {
    {10.57, 0.43, 0.65, 0.08, 1.22}, {4.25, 0.48, 0.5, 0.44, 0.68}};
/* clang-format on */
