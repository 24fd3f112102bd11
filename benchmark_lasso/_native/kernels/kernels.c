/* Compiled once for each vector width; see simd.h. */
#define DEFINE_KERNELS
#include "columns.h"
#include "narrow.h"
#include "rows.h"
#include "shadow.h"
#include "sparse.h"
#include "vector.h"
