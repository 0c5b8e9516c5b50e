FEATURES += -fopenmp-simd
# clang warns of each such loop that calls libm, and so stays scalar.
FEATURES += -Wno-pass-failed
