/* Reads Matrix Market coordinate files. CHOLMOD's own reader would take 1,5 and 1D3 for 1, invent
 * values for a pattern, and ignore entries beyond the declared count, all without a word. */
#ifndef MULTIFRONTAL_MARKET_H
#define MULTIFRONTAL_MARKET_H

#include "matrix.h"

matrix read_matrix(cholmod_common *cholmod, const char *path);

#endif
