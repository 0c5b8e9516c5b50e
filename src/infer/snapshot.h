/* A sampler's whole state as bytes, for the same build and the same settings. */
#pragma once

#include "infer/sampler.h"

/* Gives the size, and writes that many bytes unless `bytes` is NULL. */
size_t snapshot_save(struct sampler *sampler, char *bytes);

/* False if the bytes are not a state of such a sampler, or memory runs out: then only close it. */
bool snapshot_restore(struct sampler *sampler, const char *bytes, size_t size);
