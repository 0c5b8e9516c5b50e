/* Compiles VECTOR_BODY for the vectors of 16 bytes that every processor has. */
#ifdef VECTOR_BODY
#define LANES (16 / REAL_BYTES)
#define FOR_SET(name) name##_plain
#include VECTOR_BODY
#endif
